# The handle itself is behind null.
fn main -> _: int {
  var cell: (addr handle int) <- copy 0
  var p: (addr int) <- lookup *cell  #~ abort null address
  return 0
}
