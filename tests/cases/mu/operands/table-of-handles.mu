# A literal would be a forged handle.

const Forged: (array handle int) {  #~ error invalid-table-type
  1 2
}

fn main -> _: int {
  return 0
}
