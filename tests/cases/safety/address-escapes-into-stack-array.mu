# An array of addrs is a variable like any other.
fn main -> _: int {
  var kept: (array addr int 2)
  {
    var n: int
    var p: (addr int) <- address n
    var slot: (addr addr int) <- index kept, 0
    copy-to *slot, p  #~ error addr-outlives-target
  }
  return 0
}
