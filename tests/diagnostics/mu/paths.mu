type row {
  cells: (array int 4)
  next: (handle row)
}

const Primes: (array int) {
  2 3 five
}

const Rows: (array row) {
}

const Squares: (array int) {
  1 4 9
}

fn habits numbers: (addr array int), one: (addr row), i: int, done?: boolean {
  var n: int <- copy numbers[i + 1]
  n <- copy numbers[i-1]
  n <- copy numbers[]
  n <- copy one->next
  numbers[i] = n
  one.cells[0]++
  n <- copy *one.cells[0]
  {
    break-if !done?
    break-if i<n
    break-if n
  }
}

fn misuses one: (addr row), rows: (addr array row), n: (addr int) {
  var cells: (addr array int) <- copy &one.cells
  copy-to Squares[0], 0
  print n, one
  print one.next
  print-to 1, "text"
  sort rows
  sort-by rows
  allocate one.next
  add-to one.cells[0], 1
  add-with-carry one.cells[1], 0
}

fn main -> _: int {
  return 0
}
