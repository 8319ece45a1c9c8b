# A small copy into a table fails inside the routine, as a large one does.
#: status 1

const Fixed: (array byte) {
  1 2 3 4 5 6 7 8 9 10
}

fn g a: (addr array byte) {
  copy-range "abcdefgh", 0, a, 1, 8
}

fn main args: (addr array addr array byte) -> _: int {
  var i: int <- copy 0
  {
    g Fixed
    i <- increment
    loop-if i < 100
  }
  return 0
}
