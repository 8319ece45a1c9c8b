# Both handles must lead to the same type.
fn main -> _: int {
  var numbers: (handle array int)
  var handles: (handle array handle int)
  var to: (addr handle array handle int) <- address handles
  copy-handle numbers, to  #~ error type-mismatch
  return 0
}
