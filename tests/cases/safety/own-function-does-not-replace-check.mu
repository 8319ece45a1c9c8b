# The bounds check calls the library's routine, whatever the program defines.
fn __index-failed position: int, size: int {
}

fn __element-failed position: int, items: int, size: int {
}

fn abort message: (addr array byte) {
}

fn exit status: int {
}

fn main -> _: int {
  var items: (array int 2)
  var element: (addr int) <- index items, 2  #~ abort index 2 is out of bounds for an array of length 2
  return *element
}
