# A constant gets the same checks as its literal.
const Count -4

fn main -> _: int {
  var items: (stream byte Count)  #~ error invalid-capacity
  return 0
}
