# A store to a table fails before a later check that never changes.
#: status 1

const Fixed: (array int) {
  1 2 3 4
}

fn f p: (addr int), q: (addr array int), n: int {
  var i: int <- copy 0
  {
    copy-to *p, i
    add-to q[n], i
    i <- increment
    loop-if i < n
  }
}

fn g a: (addr array int), n: int {
  var q: (array int 4)
  var p: (addr int) <- index a, 0
  f p, &q, n
}

fn main args: (addr array addr array byte) -> _: int {
  var n: int <- length args
  n <- add 100
  g Fixed, n
  return 0
}
