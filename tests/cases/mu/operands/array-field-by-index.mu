# `index` would read a size before the elements.

type row {
  cells: (array int 4)
}

fn main -> _: int {
  var one: row
  var cell: (addr int) <- index one.cells, 0  #~ error array-field-has-no-addr
  return 0
}
