# A stream of addrs must not outlive what they point at.
fn main -> _: int {
  var storage: (stream addr int 2)
  var kept: (addr stream addr int) <- address storage
  {
    var n: int
    var p: (addr int) <- address n
    var inner: (addr int)
    copy-to inner, p
    var from: (addr addr int) <- address inner  #~ error addr-outlives-target
    write-to-stream kept, from
  }
  return 0
}
