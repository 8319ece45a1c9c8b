# The library's writes are stopped like any other.

const Primes: (array int) {
  5 3 2
}

fn main -> _: int {
  var numbers: (addr array int) <- copy Primes
  sort numbers  #~ abort write to a table
  return 0
}
