# Growable lists of ints. To shorten or empty one, lower its `count`.
# Growing replaces the array, so keep no addr of `items` across `push-int` or `pad-ints`.

const Smallest-vector 16

fn push-int self: (addr int-vector), value: int {
  var count: int <- copy self.count
  {
    break-if count < self.capacity
    grow-vector self
  }
  increment self.count
  copy-to self.items[count], value
}

fn grow-vector self: (addr int-vector) {
  {
    break-if self.capacity != 0
    populate &self.items, Smallest-vector
    copy-to self.capacity, Smallest-vector
    return
  }
  grow-array &self.items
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
  return self.items[self.count]
}

fn last-int self: (addr int-vector) -> _: int {
  var position: int <- copy self.count
  position <- decrement
  return self.items[position]
}

# For a growable array of any other type, which has `room` elements: makes sure that there is one at `position`.
fn grow-if-full items: (addr handle array _T), room: int, position: int {
  break-if position < room
  grow-array items
}
