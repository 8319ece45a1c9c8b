# The library's raw routines are not visible to a program.
fn main -> _: int {
  __zero-out 0x09000000, 4  #~ error unknown-function
  return 0
}
