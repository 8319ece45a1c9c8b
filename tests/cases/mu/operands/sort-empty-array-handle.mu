# An array that was never made has no length.

fn main -> _: int {
  var numbers: (handle array int)
  sort numbers  #~ abort null address
  return 0
}
