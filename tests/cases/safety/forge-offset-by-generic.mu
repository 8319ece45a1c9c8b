# A generic function cannot turn an offset for one type into an offset for another.
fn launder from: (offset _T), like: (addr _U) -> _: (offset _U) {
  return from  #~ error type-mismatch
}

fn main -> _: int {
  return 0
}
