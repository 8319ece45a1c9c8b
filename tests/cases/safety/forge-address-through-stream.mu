# What comes out of a stream has the type that went in.
fn main -> _: int {
  var storage: (stream int 2)
  var numbers: (addr stream int) <- address storage
  var p: (addr int)
  var slot: (addr addr int) <- address p
  read-from-stream numbers, slot  #~ error type-mismatch
  return *p
}
