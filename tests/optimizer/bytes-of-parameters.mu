# A word whose bytes come from two parameters is no load.
#: status 0

fn mix a: int, b: int, n: int -> _: int {
  var x: int <- copy a
  x <- and 0xff
  var y: int <- copy b
  y <- and 0xffffff00
  x <- or y
  {
    break-if n <= 0
    var m: int <- copy n
    m <- decrement
    x <- mix b, x, m
    print x, "\n"
  }
  return x
}

fn main args: (addr array addr array byte) -> _: int {
  var n: int <- length args
  var r: int <- mix n, 0x1234, n
  print r, "\n"
  return 0
}
