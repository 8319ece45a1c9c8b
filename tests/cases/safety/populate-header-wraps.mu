# The bytes fit in a word, but not with the header.
fn main -> _: int {
  var storage: (handle array byte)
  var bytes: (addr handle array byte) <- address storage
  populate bytes, 0xfffffffe  #~ abort cannot allocate -2 elements of size 1
  return 0
}
