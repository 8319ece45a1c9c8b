# The bits of a float are a number, never an addr.
fn main -> _: int {
  var bits: float
  var p: (addr int) <- reinterpret bits  #~ error not-a-number
  return *p
}
