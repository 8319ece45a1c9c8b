# A record that fits a register may hold an offset, so no number becomes one.
type cursor {
  position: (offset handle int)
}

fn main -> _: int {
  var here: cursor
  copy-to here, 4  #~ error type-mismatch
  return 0
}
