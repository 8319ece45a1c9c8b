fn main -> _: int {
  var
  count: int <- copy 0
  var total <- copy 0
  var a/eax: int
  var b: int, c: int
  var d/rax: int <- copy 0
  var e/eax: float <- copy 1.5
  var f/esi: byte <- copy 0
  var g: byte
  var h: int <- 5
  var length-of-line: int <- copy 0
  count <- add lenght-of-line
  {
    var inner: int <- copy 1
  }
  count <- add inner
  return count
}
