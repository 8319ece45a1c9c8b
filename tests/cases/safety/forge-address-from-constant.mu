# A constant is its literal, so it cannot become an addr either.
const Screen-memory 0x09000000

fn main -> _: int {
  var p: (addr int) <- copy Screen-memory  #~ error type-mismatch
  return *p
}
