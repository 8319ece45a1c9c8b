# A table is no literal.

const Names: (array addr array byte) {
  Letters  #~ error invalid-element
}

const Letters: (array byte) {
  'a'
}

fn main -> _: int {
  return 0
}
