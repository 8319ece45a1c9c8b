# Leaving the block early does not keep its variables alive.
fn main -> _: int {
  var kept: (addr int) <- copy 0
  outer: {
    {
      var n: int
      kept <- address n  #~ error addr-outlives-target
      break outer
    }
  }
  return *kept
}
