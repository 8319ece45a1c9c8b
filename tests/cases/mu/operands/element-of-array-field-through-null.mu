# The addr of an element must not become a small addr that is not null.

type row {
  cells: (array int 100)
}

fn main -> _: int {
  var nowhere: (addr row) <- copy 0
  var cell: (addr int) <- copy &nowhere.cells[50]  #~ abort null address
  return 0
}
