# A failure two inlined calls deep shows both of them.
#: reindex lacks call outer
#: reindex lacks call inner
#: status 1

fn main args: (addr array addr array byte) -> _/ebx: int {
  var all: (addr array addr array byte) <- copy args
  var one: int <- length all
  var n: int <- outer one
  return n
}

fn outer n: int -> _: int {
  var result: int <- inner n
  return result
}

fn inner n: int -> _: int {
  var text: (addr array byte) <- copy "a"
  var letter: (addr byte) <- index text, n
  return 0
}
