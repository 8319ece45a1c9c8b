# Once it has passed for a handle to bytes, that is all it is.
fn main -> _: int {
  var items: (handle array handle int)
  var bytes: (addr handle array byte) <- address items
  var typed: (addr array handle int) <- lookup items  #~ error wrong-output-type
  return 0
}
