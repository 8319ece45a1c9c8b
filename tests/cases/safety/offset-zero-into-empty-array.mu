# The literal offset 0 is out of bounds when there are no elements.
fn main -> _: int {
  var items: (array int 0)
  var position: (offset int) <- copy 0
  var element: (addr int) <- index items, position  #~ abort offset 0 is out of bounds for an array of 0 bytes
  return *element
}
