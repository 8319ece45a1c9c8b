const Hex ff
const Two 1 2
const Nothing

fn main -> _: int {
  var n: int <- copy 010
  n <- copy 4c
  n <- copy ff
  n <- copy 1_000
  n <- copy 4294967296
  n <- copy 'ab'
  var x: float <- copy 1000000000000000000000000000000000000000.0
  x <- copy 1e6
  x <- copy .5
  var b: byte <- copy 256
  print-string 0/screen, "no end
  print-string 0/screen, "say "hello""
  print-string 0/screen, "C:\data"
  return Hex
}
