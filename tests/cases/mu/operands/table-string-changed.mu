# The strings of a table are constant too.

const Names: (array addr array byte) {
  "one"
}

fn main -> _: int {
  var name: (addr array byte) <- copy Names[0]
  copy-byte-to name[0], 'O'  #~ abort write to a table
  return 0
}
