# A variable that never changes is another in each iteration.

fn first-tokens texts: (addr array (handle array byte)), out: (addr slice) {
  var start: (addr byte) <- copy 0
  var position: int <- copy 0
  {
    var text: (addr array byte) <- copy texts[position]
    {
      break-if position > 0
      start <- index text, 0
    }
    next-token-from-slice start, &text[1], ' ', out  #~ error not-one-array
    position <- increment
    loop
  }
}

fn main -> _: int {
  return 0
}
