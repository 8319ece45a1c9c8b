# Elements with no size take no room, so there is none to index.
type nothing {
}

fn main -> _: int {
  var items: (array nothing 4)
  var count: int <- length items
  var element: (addr nothing) <- index items, count  #~ abort index 0 is out of bounds for an array of length 0
  return 0
}
