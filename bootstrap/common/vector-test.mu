fn test-vector-keeps-its-items-as-it-grows {
  var vector: int-vector
  {
    push-int &vector, vector.count
    loop-if vector.count < 1000
  }
  copy-to vector.items[998], -1
  var item: int <- copy vector.items[17]
  check-ints-equal item, 17, "an early item"
  item <- pop-int &vector
  check-ints-equal item, 999, "the popped item"
  item <- last-int &vector
  check-ints-equal item, -1, "the replaced item is now last"
}

fn test-pad-ints-only-lengthens {
  var vector: int-vector
  push-int &vector, 1
  pad-ints &vector, 40, 7
  pad-ints &vector, 2, 8
  check-ints-equal vector.count, 40, "the count"
  var item: int <- copy vector.items[0]
  check-ints-equal item, 1, "an old item"
  item <- last-int &vector
  check-ints-equal item, 7, "a new item"
}
