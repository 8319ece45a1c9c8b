# Passing a record reads all of it.
type point {
  x: int
  y: int
}

fn ignore p: point {
}

fn main -> _: int {
  var p: (addr point) <- copy 0
  ignore *p  #~ abort null address
  return 0
}
