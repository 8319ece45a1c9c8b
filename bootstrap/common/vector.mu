# Growable lists of ints. To shorten or empty one, lower its `count`.
# Growing replaces the array, so look `items` up again after `push-int` or `pad-ints`.

const Smallest-vector 16

fn push-int self: (addr int-vector), value: int {
  var vector: (addr int-vector) <- copy self  # here and below: a register saves loading `self` for each field
  var count: int <- copy vector.count
  {
    break-if count < vector.capacity
    grow-vector vector
  }
  increment vector.count
  var items: (addr array int) <- lookup vector.items
  var item: (addr int) <- index items, count
  copy-to *item, value
}

fn grow-vector self: (addr int-vector) {
  var items: (addr handle array int) <- get self, items
  {
    break-if self.capacity != 0
    populate items, Smallest-vector
    copy-to self.capacity, Smallest-vector
    return
  }
  grow-array items
  shift-left self.capacity, 1
}

# Pushes `value` until there are at least `count` items.
fn pad-ints self: (addr int-vector), count: int, value: int {
  break-if self.count >= count
  push-int self, value
  loop
}

# Removes and returns the last item.
fn pop-int self: (addr int-vector) -> _: int {
  decrement self.count
  var item: int <- int-at self, self.count
  return item
}

fn last-int self: (addr int-vector) -> _: int {
  var position: int <- copy self.count
  position <- decrement
  var item: int <- int-at self, position
  return item
}

fn int-at self: (addr int-vector), position: int -> _: int {
  var vector: (addr int-vector) <- copy self
  var items: (addr array int) <- lookup vector.items
  var at: int <- copy position
  var item: (addr int) <- index items, at
  return *item
}

fn set-int-at self: (addr int-vector), position: int, value: int {
  var vector: (addr int-vector) <- copy self
  var items: (addr array int) <- lookup vector.items
  var at: int <- copy position
  var item: (addr int) <- index items, at
  copy-to *item, value
}
