# No handle leads to an addr, however deep in its type.
fn main -> _: int {
  var kept: (handle stream (addr int))  #~ error addr-on-heap
  return 0
}
