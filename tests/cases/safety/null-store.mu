# A store through null is stopped even if nothing reads it.
fn main -> _: int {
  var p: (addr int) <- copy 0
  copy-to *p, 1  #~ abort null address
  return 0
}
