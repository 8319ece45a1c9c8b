# A byte store cannot change part of an addr.
fn main -> _: int {
  var p: (addr int)
  var slot: (addr addr int) <- address p
  copy-byte-to *slot, 0x40  #~ error type-mismatch
  return *p
}
