# A float that goes round a loop by way of its bits is no total of ints.
#: status 0

fn main args: (addr array addr array byte) -> _: int {
  var a: (array int 100)
  var n: int <- length args
  copy-to a[n], 0x40400000
  var x: float <- convert n
  var i: int <- copy 0
  {
    var m: float
    copy-to m, x
    var b: int <- reinterpret m
    b <- xor a[i]
    var k: int
    copy-to k, b
    x <- reinterpret k
    i <- increment
    loop-if i < 100
  }
  print x, "\n"
  return 0
}
