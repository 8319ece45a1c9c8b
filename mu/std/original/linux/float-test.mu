# Tests of floats at the ends of their range.

fn test-large-floats {
  check-float 0x4e6e6b28, 3, "1.00e9"
  check-float 0x4e6e6b28, 10, "1000000000"
  check-float 0x7f7fffff, 5, "3.4028e38"
  check-float 0x7f7fffff, 39, "340282346638528859811704183484516925440"
}

fn test-subnormals {
  check-float 1, 4, "1.401e-45"
  check-float 0x807fffff, 4, "-1.175e-38"
}

fn test-a-precision-below-one-gives-one-digit {
  check-float 0x42280000, 0, "4e1"
  check-float 0x42280000, -5, "4e1"
}

fn test-the-longest-expansion-fits {
  var bits: int
  copy-to bits, 0x80ffffff
  var x: float <- reinterpret bits
  var screen: screen
  initialize-screen &screen, 1, 200
  print-float-decimal-approximate &screen, x, 0x7fffffff
  check-screen-row &screen, 1, "-2.350988561", "start"
  check-screen-row-from &screen, 1, 113, "75e-38 ", "end"
}

fn check-float bits: int, precision: int, expected: (addr array byte) {
  var storage: (stream byte 64)
  var x: float <- reinterpret bits
  write-float-decimal-approximate &storage, x, precision
  check-stream-equal &storage, expected, "text"
}
