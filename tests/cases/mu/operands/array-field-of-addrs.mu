# An addr is never in a record.

type row {
  cells: (array addr int 4)  #~ error invalid-field-type
}

fn main -> _: int {
  return 0
}
