# `compare` does not look a handle up.

fn main -> _: int {
  var empty: (handle int)
  {
    break-if empty = 0  #~ error not-one-word
  }
  return 0
}
