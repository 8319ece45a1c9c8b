# Truncating cannot move the write position forward, or below zero.

fn main -> _: int {
  var storage: (stream byte 4)
  var text: (addr stream byte) <- address storage
  truncate-stream text, -1  #~ abort cannot truncate to -1 bytes a stream of 0
  return 0
}
