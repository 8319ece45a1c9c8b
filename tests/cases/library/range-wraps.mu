# A range whose end wraps around 32 bits is out of bounds.

fn main -> _: int {
  copy-range "abcd", 2, "abcd", 0, 0x7fffffff  #~ abort a range of 2147483647 bytes at position 2 is out of bounds
  return 0
}
