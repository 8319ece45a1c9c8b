# That would overwrite the stream's capacity.
fn main -> _: int {
  var storage: (stream int 4)
  var items: (addr stream int) <- address storage
  clear-object items  #~ error unknown-size
  return 0
}
