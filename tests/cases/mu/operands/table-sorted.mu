# The same, by a verb.

const Primes: (array int) {
  5 3 2
}

fn main -> _: int {
  sort Primes  #~ error write-to-table
  return 0
}
