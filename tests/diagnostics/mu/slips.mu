type point {
  x: int
}

fn x-of p: (addr piont) -> _: int {
  return p.x
}

fn joined -> _: int{
  return 0
}

fn empty -> _: int {
}

fn main -> _: int {
  vra count: int <- copy 0
  count <- increment
  var storage: point
  var p: (addr point) <- address storage
  count <- x-of p
  retrun count
}
