# The command line is not a handle.
fn main args: (addr array handle int) -> _: int {  #~ error
  return 0
}
