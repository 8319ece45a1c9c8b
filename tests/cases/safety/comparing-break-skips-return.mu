# A `break` with its own comparison leaves the function like any other.
fn main -> _: int {
  var n: int <- copy 0
  break-if n = 0  #~ error break-skips-return
  return n
}
