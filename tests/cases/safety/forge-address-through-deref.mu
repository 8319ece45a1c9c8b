# What is stored through the addr of an addr must be an addr.
fn main -> _: int {
  var p: (addr int)
  var slot: (addr addr int) <- address p
  var n: int <- copy 0x09000000
  copy-to *slot, n  #~ error type-mismatch
  return *p
}
