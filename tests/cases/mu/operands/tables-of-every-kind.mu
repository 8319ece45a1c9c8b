# Elements may be constants, and a table or one of its strings may be empty.

const Third 0.33333334
const Greeting "hi\x21"

const Ratios: (array float) {
  0.1 Third
  -1000000.5
}

const Marks: (array byte) {
  '{' 0xff '}'  # three bytes, so the next table must be aligned
}

const Nothing: (array int) {
}

const Words: (array (addr array byte)) {
  "", Greeting
}

fn main -> _: int {
  var count: int <- length Nothing
  print Ratios[0], " ", Ratios[1], " ", Ratios[2], " ", Marks[0], Words[0], Words[1], Marks[2], " ", count, "\n"
  return 0
}
