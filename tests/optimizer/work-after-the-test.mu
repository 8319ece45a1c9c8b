# What follows the test that ends a loop does not run in the last iteration. What precedes it is too much for `rotate`.
#: status 8

fn main args: (addr array addr array byte) -> _/ebx: int {
  var size: int <- length args
  size <- add 15
  var sums: (array int 16)
  var terms: (array int 16)
  copy-to terms[15], 1
  add-all-and-replace-most &sums, &terms, &terms, &terms, &terms, size
  add-all-and-replace-most &sums, &terms, &terms, &terms, &terms, size
  return sums[15]
}

fn add-all-and-replace-most sums: (addr array int), a: (addr array int), b: (addr array int), c: (addr array int), d: (addr array int), size: int {
  var i: int <- copy 0
  {
    var total: int <- copy a[i]
    total <- add b[i]
    total <- add c[i]
    total <- add d[i]
    var sum: (addr int) <- index sums, i
    add-to *sum, total
    var next: int <- copy i
    next <- increment
    break-if next >= size
    copy-to *sum, i
    i <- copy next
    loop
  }
}
