# `address p.x` fails through null even for the first field. `address *p` only copies the addr.

type point {
  x: int
  y: int
}

fn main -> _: int {
  var p: (addr point) <- copy 0
  var same: (addr point) <- address *p
  var x: (addr int) <- address same.x  #~ abort null address
  return 0
}
