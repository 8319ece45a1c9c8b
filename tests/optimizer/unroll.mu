# An unrolled loop makes the right number of rounds, be that none, odd or even, rising or falling.
#: unroll has rarely
#: reindex lacks rarely
#: status 0

fn main args: (addr array addr array byte) -> _/ebx: int {
  var all: (addr array addr array byte) <- copy args
  var one: int <- length all
  var limit: int <- copy -2
  {
    var total: int <- copy 0
    var i: int <- copy one
    {
      break-if i >= limit
      total <- multiply 7
      total <- add i
      i <- increment
      loop
    }
    {
      break-if i <= -1
      total <- multiply 11
      total <- add i
      i <- decrement
      loop
    }
    print-int32-decimal 0/screen, total
    limit <- add one
    loop-if limit < 7
  }
  return 0
}
