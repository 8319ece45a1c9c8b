# A literal position times the element size is 0, modulo a word.
fn main -> _: int {
  var items: (array int 4)
  var element: (addr int) <- index items, 0x40000000  #~ abort index 1073741824 is out of bounds for an array of length 4
  return *element
}
