# `(float)` is a type of its own, but its addr is that of a float.
#: exit 2
fn main -> _: int {
  var first: (float)
  var second: (float)
  var p: (addr float) <- address first
  copy-to *p, 2.5
  copy-to second, first
  p <- address second
  var whole: int <- truncate *p
  return whole
}
