# A field never changes its type, even straight after its record's declaration.
type holder {
  count: int
  items: (handle array handle int)
}

fn main -> _: int {
  var all: holder
  var bytes: (addr handle array byte) <- address all.items  #~ error wrong-output-type
  return 0
}
