# The command line is not a handle.
fn main args: (addr array handle int) -> _: int {  #~ error wrong-main
  return 0
}
