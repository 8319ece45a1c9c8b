# 0x15555556 elements of 12 bytes are 8 bytes, modulo a word.
type triple {
  a: int
  b: int
  c: int
}

fn element-of triples: (addr array triple), position: int -> _: int {
  var element: (addr triple) <- index triples, position  #~ abort index 357913942 is out of bounds for an array of length 4
  return element.a
}

fn main -> _: int {
  var storage: (array triple 4)
  var triples: (addr array triple) <- address storage
  var status: int <- element-of triples, 0x15555556
  return status
}
