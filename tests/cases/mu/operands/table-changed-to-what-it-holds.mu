# `-O` may not drop a store that changes nothing, or that the next one overwrites.

const Primes: (array int) {
  2 3 5
}

fn touch numbers: (addr array int) {
  copy-to numbers[1], numbers[1]  #~ abort write to a table
  copy-to numbers[1], 4
}

fn main -> _: int {
  touch Primes
  return 0
}
