# A branch reads the flags of whichever way led to it.
#: build has phi
#: status 2

fn main args: (addr array addr array byte) -> _/ebx: int {
  var all: (addr array addr array byte) <- copy args
  var one: int <- length all
  var n: int <- copy one
  {
    {
      compare n, 5
      break-if->
      n <- divide one
      n <- subtract 1
    }
    break-if-=
    return 1
  }
  return 2
}
