fn on-entry {
  break-if-=
}

fn main -> _: int {
  var words: (handle array int)
  var bytes: (addr handle array byte) <- address words
  var n: int <- copy 0
  {
    compare n, 0
    print-string 0/screen, "checking\n"
    break-if-=
  }
  return 0
}
