# Copying one addr variable to another through their addrs is still a copy.
fn main -> _: int {
  var kept: (addr int)
  var to: (addr addr int) <- address kept
  {
    var n: int
    var p: (addr int) <- address n
    var inner: (addr int)
    copy-to inner, p
    var from: (addr addr int) <- address inner  #~ error addr-outlives-target
    copy-object from, to
  }
  return *kept
}
