# A generic function of the library keeps the element type.
fn main -> _: int {
  var storage: (stream int 2)
  var numbers: (addr stream int) <- address storage
  var handles: (handle array handle int)
  var to: (addr handle array handle int) <- address handles
  stream-to-array numbers, to  #~ error type-mismatch
  return 0
}
