# A write that the compiler can see.

const Primes: (array int) {
  2 3 5
}

fn main -> _: int {
  increment Primes[0]  #~ error write-to-table
  return 0
}
