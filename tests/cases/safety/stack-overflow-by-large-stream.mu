# A stream's header is at its far end, which must not be the first thing touched.
fn main -> _: int {
  var storage: (stream byte 0x60000000)  #~ abort stack overflow
  var bytes: (addr stream byte) <- address storage
  write bytes, "x"
  return 0
}
