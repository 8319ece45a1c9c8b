# It is a value, and not a variable.

fn main -> _: int {
  var numbers: (array int 2)
  &numbers[0] <- copy 0  #~ error unexpected-word
  return 0
}
