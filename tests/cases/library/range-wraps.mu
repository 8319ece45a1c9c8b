# A range whose end wraps around 32 bits is out of bounds.

fn main -> _: int {
  copy-range "abcd", 2, "abcd", 0, 0x7fffffff  #~ abort
  return 0
}
