# One half would be lost.

fn main -> _: int {
  var n: int <- copy 0
  n, n <- multiply-wide n, 2  #~ error outputs-share-register
  return 0
}
