# The element is behind null.
fn main -> _: int {
  var storage: (stream int 2)
  var items: (addr stream int) <- address storage
  var item: (addr int) <- copy 0
  write-to-stream items, item  #~ abort null address
  return 0
}
