# An element lives as long as its array, however it is reached.
type point {
  x: int
  y: int
}

fn main -> _: int {
  var kept: (addr int) <- copy 0
  {
    var storage: (array point 2)
    var points: (addr array point) <- address storage
    var second: (addr point) <- index points, 1
    kept <- get second, y  #~ error addr-outlives-target
  }
  return *kept
}
