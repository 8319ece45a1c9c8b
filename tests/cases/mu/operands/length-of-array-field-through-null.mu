# The length is in the type, but the path is still followed.

type row {
  cells: (array int 100)
}

fn main -> _: int {
  var empty: (handle row)
  var count: int <- length empty.cells  #~ abort null address
  return 0
}
