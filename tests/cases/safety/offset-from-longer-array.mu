# An offset is checked against the array that it is used on, not the one that it came from.
fn main -> _: int {
  var long: (array int 100)
  var short: (array int 2)
  var position: (offset int) <- compute-offset long, 50
  var element: (addr int) <- index short, position  #~ abort offset 200 is out of bounds for an array of 8 bytes
  return *element
}
