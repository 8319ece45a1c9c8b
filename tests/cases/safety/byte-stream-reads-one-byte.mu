# Reading from a stream of bytes into an element leaves its neighbours alone.
fn main -> _: int {
  var storage: (stream byte 4)
  var letters: (addr stream byte) <- address storage
  write letters, "WXYZ"
  var text: (addr array byte) <- copy "abcd\n"
  var second: (addr byte) <- index text, 1
  read-from-stream letters, second
  var last: (addr byte) <- index text, 3
  copy-object second, last
  print-string 0/screen, text
  return 0
}
