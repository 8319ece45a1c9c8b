# `-O` must see that a store to a byte changes the whole record.

type tag {
  letters: (array byte 4)
}

fn first-letter whole: tag -> _: byte {
  return whole.letters[0]
}

fn change item: (addr tag) {
  var before: byte <- first-letter *item
  copy-byte-to item.letters[0], 'b'
  var after: byte <- first-letter *item
  print before, after, "\n"
}

fn main -> _: int {
  var item: (handle tag)
  allocate &item
  copy-byte-to item.letters[0], 'a'
  change item
  return 0
}
