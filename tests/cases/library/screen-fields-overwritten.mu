# A program may write any field of a screen, so the library trusts none.

fn main -> _: int {
  var storage: screen
  var fake: (addr screen) <- address storage
  initialize-screen fake, 2, 2
  copy-to storage.top-index, -1000
  print-string fake, "text"  #~ abort index -1000 is out of bounds for an array of length 4
  return 0
}
