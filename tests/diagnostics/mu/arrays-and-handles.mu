fn main -> _: int {
  var storage: (handle array int)
  populate storage, 4
  var handle: (addr handle array int) <- address storage
  allocate handle
  var first: (addr int) <- index storage, 0
  var items: (addr array int) <- lookup handle
  var value: int <- index items, 0
  first <- index *items, 0
  var position: byte <- copy 0
  first <- index items, position
  copy-object items, items
  var other: (handle array int)
  copy-to other, storage
  var letter: (addr byte) <- index "abc", 0
  return 0
}
