# An offset in memory takes no arithmetic either.
type cursor {
  position: (offset handle int)
}

fn main -> _: int {
  var here: cursor
  add-to here.position, 4  #~ error not-a-number
  return 0
}
