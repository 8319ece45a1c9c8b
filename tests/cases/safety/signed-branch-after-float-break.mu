# The compare of floats reaches the branch only by the `break`.
fn main -> _: int {
  var x: float <- copy 1.5
  var n: int <- copy 1
  {
    break-if x < 2.0
    compare n, 0
  }
  {
    break-if->  #~ error signed-branch-on-floats
  }
  return 0
}
