# A range cannot end before it starts.

fn main -> _: int {
  find-byte "abcd", 3, 1, 0  #~ abort a range of -2 bytes at position 3 is out of bounds
  return 0
}
