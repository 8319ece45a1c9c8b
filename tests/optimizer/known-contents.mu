# An element of a table at a known index, and the capacity of a stream in the frame, need no load.
#: pin has return 125
#: pin lacks +8] {stream_headers}
#: status 125

const Limits: (array int) {
  7 123 9
}

fn main args: (addr array addr array byte) -> _/ebx: int {
  var one: int <- length args
  var text: (stream byte 2)
  var count: int <- copy Limits[1]
  {
    var is-full: boolean <- stream-full? &text
    break-if is-full
    append-byte &text, one
    count <- increment
    loop
  }
  return count
}
