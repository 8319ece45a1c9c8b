# A number that is copied to a record goes to its first field, however deep that lies.
#: exit 12

type pair {
  kind: int
  other: int
}

type outer {
  inner: pair
  last: int
}

fn main -> _: int {
  var storage: outer
  copy-to storage.inner.other, 5
  var whole: (addr outer) <- address storage
  copy-to *whole, 7
  var sum: int <- copy storage.inner.kind
  sum <- add storage.inner.other
  return sum
}
