# Tests of the heap.

fn test-a-grown-array-leaves-the-old-one-usable {
  var storage: (handle array int)
  var growing: (addr handle array int) <- address storage
  parse-array-of-ints "1 2", growing
  var old: (addr array int) <- lookup storage
  grow-array growing
  var new: (addr array int) <- lookup storage
  check-array-equal new, "1 2 0 0", "new"
  check-array-equal old, "1 2", "old"
}

fn test-an-array-can-be-copied-over-its-own-handle {
  var storage: (handle array byte)
  var out: (addr handle array byte) <- address storage
  copy-array-object "moss", out
  var text: (addr array byte) <- lookup storage
  copy-array-object text, out
  text <- lookup storage
  check-strings-equal text, "moss", "copy"
}

fn test-the-heap-outgrows-its-first-mapping {
  var storage: (handle array int)
  var out: (addr handle array int) <- address storage
  var count: int <- copy 0
  {
    populate out, 10000
    var numbers: (addr array int) <- lookup storage
    var last: (addr int) <- index numbers, 9999
    check-ints-equal *last, 0, "fresh memory"
    copy-to *last, -1
    count <- increment
    loop-if count < 1000
  }
}
