# A record with a handle's layout is not a handle.
type pair {
  id: int
  payload: int
}

fn main -> _: int {
  var fake: pair
  var p: (addr int) <- lookup fake  #~ error type-mismatch
  return *p
}
