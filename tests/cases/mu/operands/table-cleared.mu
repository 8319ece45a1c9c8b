# The same, through `&`.

const Primes: (array int) {
  2 3 5
}

fn main -> _: int {
  clear-object &Primes[1]  #~ error write-to-table
  return 0
}
