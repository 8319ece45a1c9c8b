fn main -> _: int {
  var kept: (addr int) <- copy 0
  {
    var n: int
    kept <- address n
  }
  return *kept
}
