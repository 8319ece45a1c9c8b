# A literal position times the element size is 0, modulo a word.
fn main -> _: int {
  var items: (array int 4)
  var element: (addr int) <- index items, 0x40000000  #~ abort
  return *element
}
