# The compare of floats reaches the branch only by the `loop`.
fn main -> _: int {
  var x: float <- copy 1.5
  var n: int <- copy 1
  compare n, 0
  {
    {
      break-if-<  #~ error signed-branch-on-floats
      return 0
    }
    compare x, 2.0
    loop
  }
  return 0
}
