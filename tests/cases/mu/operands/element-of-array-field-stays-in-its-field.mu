# The padding after the bytes, and the next field, are out of bounds.

type named {
  name: (array byte 3)
  count: int
}

fn main -> _: int {
  var item: named
  var position: int <- copy 3
  copy-byte-to item.name[position], 1  #~ abort index 3
  return 0
}
