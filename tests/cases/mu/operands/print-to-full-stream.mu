# Only the addr of a handle lets a stream grow.

fn main -> _: int {
  var text: (handle stream byte)
  populate-stream &text, 2
  print-to text, 100  #~ abort stream full
  return 0
}
