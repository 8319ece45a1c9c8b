# x86 defines the overflow flag, which a signed order needs, only for a shift by 1.

fn main args: (addr array addr array byte) -> _: int {
  var n: int <- length args
  n <- shift-left 2
  {
    break-if-<  #~ warning undefined-flags
  }
  return 0
}
