# The same, by `get`.

type row {
  cells: (array int 4)
}

fn main -> _: int {
  var one: row
  var cells: (addr array int) <- get one, cells  #~ error array-field-has-no-addr
  return 0
}
