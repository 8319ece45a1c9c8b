# A maximum and an absolute value need no branch.
#: build has branch
#: reindex lacks branch
#: reindex has select
#: status 4

fn main args: (addr array addr array byte) -> _/ebx: int {
  var all: (addr array addr array byte) <- copy args
  var one: int <- length all
  var n: int <- copy one
  n <- subtract 5
  {
    break-if n >= 0
    n <- negate
  }
  {
    break-if n >= one
    n <- copy one
  }
  return n
}
