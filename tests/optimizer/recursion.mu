# A failure at the bottom of an unrolled recursion shows every level.
#: status 1

fn main args: (addr array addr array byte) -> _/ebx: int {
  var all: (addr array addr array byte) <- copy args
  var one: int <- length all
  one <- add 10
  var n: int <- descend one
  return n
}

fn descend n: int -> _: int {
  var result: int <- copy 100
  {
    break-if n > 0
    result <- divide n
    return result
  }
  result <- copy n
  result <- decrement
  result <- descend result
  result <- add n
  return result
}
