fn test-vector-keeps-its-items-as-it-grows {
  var storage: int-vector
  var vector: (addr int-vector) <- address storage
  {
    push-int vector, vector.count
    loop-if vector.count < 1000
  }
  set-int-at vector, 998, -1
  var item: int <- int-at vector, 17
  check-ints-equal item, 17, "an early item"
  item <- pop-int vector
  check-ints-equal item, 999, "the popped item"
  item <- last-int vector
  check-ints-equal item, -1, "the replaced item is now last"
}

fn test-pad-ints-only-lengthens {
  var storage: int-vector
  var vector: (addr int-vector) <- address storage
  push-int vector, 1
  pad-ints vector, 40, 7
  pad-ints vector, 2, 8
  check-ints-equal vector.count, 40, "the count"
  var item: int <- int-at vector, 0
  check-ints-equal item, 1, "an old item"
  item <- last-int vector
  check-ints-equal item, 7, "a new item"
}
