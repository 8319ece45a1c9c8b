# The size is 4 modulo 2^32.

type row {
  cells: (array int 0x40000001)  #~ error record-too-large
}

fn main -> _: int {
  return 0
}
