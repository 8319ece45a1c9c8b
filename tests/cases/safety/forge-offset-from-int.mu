# An offset that is not a multiple of the element size would straddle two elements.
fn main -> _: int {
  var n: int <- copy 4
  var middle: (offset handle int) <- copy n  #~ error type-mismatch
  return 0
}
