# The error names the statement, though the copy may be a routine's.
type point {
  x: int
  y: int
}

fn main -> _: int {
  var storage: point
  var from: (addr point) <- address storage
  var to: (addr point) <- copy 0
  copy-object from, to  #~ abort null address
  return 0
}
