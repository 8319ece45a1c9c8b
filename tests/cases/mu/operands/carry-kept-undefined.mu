# These keep the carry, so they do not define it.

fn main -> _: int {
  var n: int <- copy 0
  n <- increment
  n <- shift-left 32
  n <- subtract-with-borrow 1  #~ error undefined-carry
  return 0
}
