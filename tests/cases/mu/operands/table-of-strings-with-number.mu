# A number would be a forged addr, and even 0 is no string.

const Names: (array addr array byte) {
  "one"
  0  #~ error invalid-element
}

fn main -> _: int {
  return 0
}
