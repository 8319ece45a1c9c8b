# Growing moves an array, and an addr into the old one stays valid.
#: exit 6
fn main -> _: int {
  var storage: (handle array int)
  var cell: (addr handle array int) <- address storage
  populate cell, 1
  var old: (addr array int) <- lookup storage
  var element: (addr int) <- index old, 0
  copy-to *element, 4
  grow-array cell
  add-to *element, 1
  var size: int <- length old
  size <- add *element
  return size
}
