# Arithmetic can take a byte in a register past 255.
fn main -> _: int {
  var table: (array int 256)
  var letter: byte <- copy 255
  letter <- increment
  var position: int <- copy letter
  var element: (addr int) <- index table, position  #~ abort index 256 is out of bounds for an array of length 256
  return *element
}
