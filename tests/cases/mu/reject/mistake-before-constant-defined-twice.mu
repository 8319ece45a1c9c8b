# The second definition does not excuse a use that is wrong with the first.
fn main -> _: int {
  var items: (array int Count)  #~ error invalid-capacity
  return 0
}

const Count -4
const Count 4
