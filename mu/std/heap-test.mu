# Tests of the heap.

fn test-a-grown-array-leaves-the-old-one-usable {
  var storage: (handle array int)
  parse-array-of-ints "1 2", &storage
  var old: (addr array int) <- lookup storage
  grow-array &storage
  check-array-equal storage, "1 2 0 0", "new"
  check-array-equal old, "1 2", "old"
}

fn test-an-array-can-be-copied-over-its-own-handle {
  var storage: (handle array byte)
  copy-array-object "moss", &storage
  var text: (addr array byte) <- lookup storage
  copy-array-object text, &storage
  text <- lookup storage
  check-strings-equal text, "moss", "copy"
}

fn test-the-heap-outgrows-its-first-mapping {
  var storage: (handle array int)
  var count: int <- copy 0
  {
    populate &storage, 10000
    check-ints-equal storage[9999], 0, "fresh memory"
    copy-to storage[9999], -1
    count <- increment
    loop-if count < 1000
  }
}
