# The call is not the first statement that its line becomes.

sig nowhere n: int

fn main -> _: int {
  var numbers: (array int 1)
  nowhere numbers[0]  #~ error undefined-sig
  return 0
}
