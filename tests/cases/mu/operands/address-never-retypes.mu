# Only `address` has that exception.

fn main -> _: int {
  var numbers: (handle array int)
  var bytes: (addr handle array byte) <- copy &numbers  #~ error type-mismatch
  return 0
}
