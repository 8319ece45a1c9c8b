# A position is a path without them.

fn main -> _: int {
  var numbers: (array int 2)
  return numbers[numbers[0]]  #~ error malformed-position
}
