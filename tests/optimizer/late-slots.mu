# Large variables come and go in a loop, and a failure under them still finds its callers.
#: build has reserve
#: status 1

fn main args: (addr array addr array byte) -> _/ebx: int {
  var all: (addr array addr array byte) <- copy args
  var one: int <- length all
  var i: int <- copy 0
  {
    break-if i >= 5
    work i, one
    i <- increment
    loop
  }
  return 0
}

fn work round: int, one: int {
  var outer: (array int 2000)
  var left: int <- copy round
  {
    var inner: (array int 1000)
    var item: (addr int) <- index inner, round
    print-int32-decimal 0/screen, *item
    copy-to *item, 7
    left <- subtract one
    loop-if left > 0
    break-if round = 2
    var innermost: (array int 3000)
    left <- copy round
    left <- multiply 800
    item <- index innermost, left
  }
  var item: (addr int) <- index outer, round
  print-int32-decimal 0/screen, *item
}
