# A field of bytes is no string.

type named {
  name: (array byte 4)
}

fn main -> _: int {
  var item: named
  print item.name  #~ error array-field-has-no-addr
  return 0
}
