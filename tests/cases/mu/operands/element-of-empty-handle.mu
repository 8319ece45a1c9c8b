# An empty handle is a null addr.

fn main -> _: int {
  var numbers: (handle stream int)
  return numbers[0]  #~ abort null address
}
