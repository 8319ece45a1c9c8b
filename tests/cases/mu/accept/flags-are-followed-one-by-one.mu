# Each flag is defined or not by itself, as x86 leaves it.

fn defined n: int, count: int {
  var k: int <- copy n
  compare k, 1
  k <- increment
  break-if-carry
  k <- multiply n
  break-if-overflow
  k <- shift-left 1
  break-if-<
  k <- shift-left 2
  break-if-addr<=
  compare k, 1
  k <- shift-right count
  break-if-=
}

fn carry-kept-round-a-loop n: int {
  var k: int <- copy n
  compare k, 1
  {
    k <- increment
    break-if-=
    break-if-carry  #~ warning undefined-flags
    defined k, 1
    k <- decrement
    loop
  }
}

fn main -> _: int {
  return 0
}
