# A store to an array of ints cannot change a field, so the field is not loaded again.
#: reindex has return 9
#: status 9

fn main args: (addr array addr array byte) -> _/ebx: int {
  var all: (addr array addr array byte) <- copy args
  var one: int <- length all
  var storage: (handle array int)
  var place: (addr handle array int) <- address storage
  var size: int <- copy one
  size <- add 3
  populate place, size
  var items: (addr array int) <- lookup storage
  var counters: (array counter 20)
  var own: (addr counter) <- index counters, one
  copy-to own.count, 9
  var item: (addr int) <- index items, one
  copy-to *item, 4
  return own.count
}

type counter {
  count: int
}
