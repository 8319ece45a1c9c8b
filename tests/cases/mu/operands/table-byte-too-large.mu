# The low byte is not taken in silence.

const Bytes: (array byte) {
  255
  256  #~ error byte-out-of-range
}

fn main -> _: int {
  return 0
}
