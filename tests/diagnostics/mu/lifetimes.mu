fn main -> _: int {
  var kept: (addr int) <- copy 0
  {
    var n: int
    kept <- address n
  }
  return *kept
}

fn range-of-two-arrays one: (addr array byte), other: (addr array byte), out: (addr slice) {
  next-token-from-slice &one[0], &other[1], ' ', out
}
