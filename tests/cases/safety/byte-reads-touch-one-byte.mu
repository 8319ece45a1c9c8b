# Every statement that reads through an `(addr byte)` sees that byte alone.
fn show n: int {
  print-int32-decimal 0/screen, n
  print-string 0/screen, "\n"
}

fn peek p: (addr byte) -> _: int {
  return *p
}

fn main -> _: int {
  var bytes: (addr array byte) <- copy "\x03\x01\x02\x03"
  var first: (addr byte) <- index bytes, 0
  var n: int <- copy *first
  show n
  n <- add *first
  n <- multiply *first
  show n
  n <- shift-left *first
  show n
  n <- divide *first
  show n
  var stored: int
  copy-to stored, *first
  add-to stored, *first
  show stored
  n <- peek first
  show n
  {
    break-if n != *first
    show *first
  }
  return 0
}
