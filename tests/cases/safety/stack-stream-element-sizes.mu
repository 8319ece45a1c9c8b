# A stream on the stack has room for its capacity in elements, and no more.
type triple {
  a: int
  b: int
  c: int
}

fn main -> _: int {
  var storage: (stream triple 2)
  var triples: (addr stream triple) <- address storage
  var value: triple
  var item: (addr triple) <- address value
  write-to-stream triples, item
  write-to-stream triples, item
  print-string 0/screen, "two fit\n"
  write-to-stream triples, item  #~ abort stream full: no room for a write of size 12 in a capacity of 24
  return 0
}
