# `&` has the lifetime check of `address`.

type row {
  cells: (array int 4)
}

fn main -> _: int {
  var kept: (addr int) <- copy 0
  {
    var one: row
    kept <- copy &one.cells[1]  #~ error addr-outlives-target
  }
  return 0
}
