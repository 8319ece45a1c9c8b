# The library relies on the layout of a file, which `allocate` does not know.
fn main -> _: int {
  var storage: (handle buffered-file)
  var file: (addr handle buffered-file) <- address storage
  allocate file  #~ error unknown-size
  return 0
}
