# A type parameter means the same in the outputs as in the arguments.
fn same position: (offset _T) -> _: (offset _T) {
  return position
}

fn main -> _: int {
  var small: (offset byte) <- copy 0
  var large: (offset int) <- same small  #~ error wrong-output-type
  return 0
}
