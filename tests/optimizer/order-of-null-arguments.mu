#: status 1
# A word and a large record are reported differently when read through null. With `-O` too, the last argument is read first.
type large {
  count: int
  a: (handle large)
  b: (handle large)
  c: (handle large)
  d: (handle large)
  e: (handle large)
  f: (handle large)
  g: (handle large)
  h: (handle large)
  i: (handle large)
}

fn take count: int, whole: large {
}

fn main -> _: int {
  var nothing: (addr large) <- copy 0
  take nothing.count, *nothing
  return 0
}
