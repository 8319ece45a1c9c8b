# A byte parameter takes a word, of which its addr reaches the low byte.
#: exit 4
fn bump letter: byte -> _: int {
  var p: (addr byte) <- address letter
  add-to *p, 5
  return letter
}

fn main -> _: int {
  var status: int <- bump 255
  return status
}
