# The element size of a generic stream is not known.
fn put items: (addr stream _T), item: (addr _T) {
  write-to-stream items, item  #~ error unknown-size
}

fn main -> _: int {
  return 0
}
