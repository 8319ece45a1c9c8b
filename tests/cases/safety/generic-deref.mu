# What an `(addr _T)` points at may be smaller than a word.
fn peek p: (addr _T) -> _: int {
  var word: int <- copy *p  #~ error not-one-word
  return word
}

fn main -> _: int {
  return 0
}
