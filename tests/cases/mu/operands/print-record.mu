# It has no text.

type pair {
  left: int
  right: int
}

fn main -> _: int {
  var both: pair
  print both  #~ error cannot-print
  return 0
}
