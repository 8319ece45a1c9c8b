# A record whose address reaches only an inlined function ends up in no memory.
#: build has store
#: promote lacks slot
#: inline lacks call
#: status 8

fn main args: (addr array addr array byte) -> _/ebx: int {
  var all: (addr array addr array byte) <- copy args
  var one: int <- length all
  var corner: point
  copy-to corner.x, one
  copy-to corner.y, 7
  var at: (addr point) <- address corner
  var total: int <- sum at
  return total
}

type point {
  x: int
  y: int
}

fn sum at: (addr point) -> _: int {
  var total: int <- copy at.x
  total <- add at.y
  return total
}
