# A result keeps its type, whichever variable takes it.
fn number -> _: int {
  return 0x09000000
}

fn main -> _: int {
  var p: (addr int) <- number  #~ error wrong-output-type
  return *p
}
