# A sum that waits for the last call is carried round a loop, and through the calls that remain.
#: tail has rarely
#: status 0

fn main args: (addr array addr array byte) -> _/ebx: int {
  var all: (addr array addr array byte) <- copy args
  var one: int <- length all
  one <- add 5000
  var total: int <- sum-to one
  print-int32-decimal 0/screen, total
  return 0
}

fn sum-to n: int -> _: int {
  {
    break-if n != 0
    return 0
  }
  var rest: int <- copy n
  rest <- decrement
  rest <- sum-to rest
  rest <- add n
  return rest
}
