# Its first element would be taken for the array's size.

type row {
  cells: (array int 4)
}

fn main -> _: int {
  var one: row
  var cells: (addr array int) <- copy &one.cells  #~ error array-field-has-no-addr
  return 0
}
