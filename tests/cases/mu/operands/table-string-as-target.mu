# The same, two steps from the table.

const Names: (array addr array byte) {
  "one"
}

fn main -> _: int {
  copy-byte-to Names[0][0], 'O'  #~ error write-to-table
  return 0
}
