fn main -> _: int {
  var n: int <- copy 0
  var x: float <- copy 0.0
  var p: (addr int) <- copy 0
  rows: {
    break-if-==
    break-if n<3
    break-if n == 3
    break-if n
    break-if 3 < n
    break-if p = 3
    break-if x < 3
    break-if n = "three"
    break-if-< n, 3
    loop row
    n <- break
    compare x, 1.5
    break-if-<
  }
  break-if n = 0
  return 0
}
