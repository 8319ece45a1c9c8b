# An empty handle gives null, whose elements cannot be reached.
fn main -> _: int {
  var storage: (handle array int)
  var items: (addr array int) <- lookup storage
  var far: (addr int) <- index items, 0x2400000  #~ abort null address
  return *far
}
