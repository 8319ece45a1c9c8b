# A number goes to a record's first field only if that field could take it.

type node {
  next: (handle node)
}

fn main -> _: int {
  var first: node
  copy-to first, 7  #~ error not-one-word
  return 0
}
