# Truncating cannot move the write position forward, or below zero.

fn main -> _: int {
  var storage: (stream byte 4)
  var text: (addr stream byte) <- address storage
  truncate-stream text, -1  #~ abort
  return 0
}
