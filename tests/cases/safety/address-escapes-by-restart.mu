# A `loop` in the function's own block keeps the parameters, and ends the variables.
fn spin kept: (addr int) {
  var n: int
  var p: (addr int) <- address n
  copy-to kept, p  #~ error addr-outlives-target
  loop
}

fn main -> _: int {
  return 0
}
