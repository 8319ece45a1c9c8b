# A table is no number.

const Sizes: (array int) {
  4
}

fn main -> _: int {
  var numbers: (array int Sizes)  #~ error invalid-capacity
  return 0
}
