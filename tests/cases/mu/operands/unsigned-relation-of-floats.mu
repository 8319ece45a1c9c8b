# Floats have one order.

fn main -> _: int {
  var x: float <- copy 1.0
  {
    break-if x u< x  #~ error type-mismatch
  }
  return 0
}
