# The command line belongs to the caller of `main`, which may be `main`.
fn main args: (addr array addr array byte) -> _: int {
  var storage: (array byte 4)
  var text: (addr array byte) <- address storage
  var slot: (addr addr array byte) <- index args, 0
  copy-to *slot, text  #~ error addr-outlives-target
  return 0
}
