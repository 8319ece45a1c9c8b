# The handle itself is behind null.
fn main -> _: int {
  var cell: (addr handle array int) <- copy 0
  populate cell, 0  #~ abort null address
  return 0
}
