# The only literal that is an offset is 0.
fn middle -> _: (offset handle int) {
  return 4  #~ error type-mismatch
}

fn main -> _: int {
  return 0
}
