# The bounds check comes between.

fn main -> _: int {
  var words: (array int 2)
  add-to words[0], 1
  add-with-carry words[1], 0  #~ error undefined-carry
  return 0
}
