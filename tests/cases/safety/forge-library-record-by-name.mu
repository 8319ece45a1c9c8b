# The program's own `screen` is not the library's, whose fields it could otherwise lay out at will.
type screen {
  rows: int
}

fn main -> _: int {
  var storage: screen
  var fake: (addr screen) <- address storage
  print-string fake, "x"  #~ error type-mismatch
  return 0
}
