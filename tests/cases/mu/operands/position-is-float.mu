# Its bits would be in bounds.

fn main -> _: int {
  var numbers: (array int 2)
  var x: float <- copy 0.0
  return numbers[x]  #~ error type-mismatch
}
