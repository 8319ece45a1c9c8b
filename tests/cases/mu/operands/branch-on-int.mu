# Only a boolean stands alone.

fn main -> _: int {
  var n: int
  {
    break-if n  #~ error type-mismatch
  }
  return 0
}
