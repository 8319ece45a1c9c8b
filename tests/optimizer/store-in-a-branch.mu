# A store to one field on one way of a branch does not hide what another field holds.
#: reindex has return 9
#: status 9

fn main args: (addr array addr array byte) -> _/ebx: int {
  var all: (addr array addr array byte) <- copy args
  var one: int <- length all
  var pairs: (array pair 20)
  var own: (addr pair) <- index pairs, one
  copy-to own.first, 9
  {
    break-if one != 1
    copy-to own.second, 4
  }
  return own.first
}

type pair {
  first: int
  second: int
}
