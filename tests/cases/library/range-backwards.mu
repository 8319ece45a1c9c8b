# A range cannot end before it starts.

fn main -> _: int {
  find-byte "abcd", 3, 1, 0  #~ abort
  return 0
}
