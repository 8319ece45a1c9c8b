# A negative offset is out of bounds.
fn main -> _: int {
  var items: (array int 4)
  var position: (offset int) <- compute-offset items, -1
  var element: (addr int) <- index items, position  #~ abort offset -4 is out of bounds for an array of 16 bytes
  return *element
}
