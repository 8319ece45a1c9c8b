# A division by zero is stopped even if its result is not used.
fn main -> _: int {
  var n: int <- copy 7
  n <- divide 0  #~ abort division by zero or overflow
  return 0
}
