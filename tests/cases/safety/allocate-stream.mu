# A stream's size is not in its type.
fn main -> _: int {
  var storage: (handle stream int)
  var items: (addr handle stream int) <- address storage
  allocate items  #~ error unknown-size
  return 0
}
