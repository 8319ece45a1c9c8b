# The fifth default output has no low byte, and may still be one.
#: exit 9
fn five text: (addr array byte) -> _: int, _: int, _: int, _: int, _: byte {
  var first: (addr byte) <- index text, 0
  return 1, 2, 3, 4, *first
}

fn main -> _: int {
  var a: int, b: int, c: int, d: int, e: byte <- five "\x09\x01"
  var bytes: (array byte 1)
  var only: (addr byte) <- index bytes, 0
  copy-byte-to *only, e
  return *only
}
