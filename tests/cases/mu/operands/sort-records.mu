# They need a field to go by.

type pair {
  left: int
  right: int
}

fn main -> _: int {
  var pairs: (array pair 2)
  sort pairs  #~ error cannot-sort
  return 0
}
