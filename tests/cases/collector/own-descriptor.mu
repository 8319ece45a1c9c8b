# A pool lasts as long as its descriptor, even one on the heap, and what lies in it at odd addresses keeps objects.

type allocation-descriptor {
  next: int
  limit: int
}

fn main -> _: int {
  var pool: (handle allocation-descriptor)
  allocate &pool
  new-segment 200, pool
  litter
  var odd: (handle array byte)
  copy-array pool, "odd", &odd
  var texts: (handle array (handle array byte))
  fill pool, &texts
  litter
  print odd, " ", texts[0], "\n"
  return 0
}

fn fill pool: (addr allocation-descriptor), out: (addr handle array (handle array byte)) {
  var texts: (array (handle array byte) 1)
  copy-array-object "kept!", &texts[0]
  copy-array pool, &texts, out
}

fn litter {
  var count: int <- copy 100
  {
    var junk: (handle array byte)
    populate &junk, 100000
    populate &junk, 197
    copy-array-object "junk!", &junk
    count <- decrement
    loop-if count > 0
  }
}
