# The addr of a field of null would be small, but not null.
type point {
  x: int
  y: int
}

fn main -> _: int {
  var p: (addr point) <- copy 0
  var y: (addr int) <- address p.y  #~ abort null address
  return 0
}
