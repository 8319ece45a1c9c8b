# One variable may lead to two arrays.

fn first-token text: (addr array byte), other: (addr array byte), out: (addr slice) {
  var start: (addr byte) <- index text, 0
  copy-to text, other
  var end: (addr byte) <- index text, 1
  next-token-from-slice start, end, ' ', out  #~ error not-one-array
}

fn main -> _: int {
  return 0
}
