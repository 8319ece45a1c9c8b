# A position is compared without sign.

fn main -> _: int {
  var words: (handle array int)
  populate &words, 3
  var position: int <- copy -1
  return words[position]  #~ abort index -1
}
