# Memory pools other than the heap.
#
# A pool is an `allocation-descriptor`: two words, the next free address and the limit.
# Running out of one is a run-time error. Only SubX, or a program that defines that
# type itself, can have one.

# Gives `pool` `size` bytes of fresh memory.
fn new-segment size: int, pool: (addr allocation-descriptor) {
  var bounds: (addr __pool) <- copy pool
  __total-size size, 1
  # With a spare byte, a pool that is full still points into its memory, and so keeps it.
  var whole: int <- copy size
  whole <- increment
  whole <- or __Leaf-bit
  var memory: __handle
  __allocate &memory, whole
  var start: int <- __object &memory
  {
    # The heap takes nothing from it.
    var heap: (addr allocation-descriptor) <- __heap
    break-if pool = heap
    __scan-at-every-byte start
  }
  copy-to bounds.next, start
  start <- add size
  copy-to bounds.limit, start
}

# Points `out` at a new array in `pool` with the same elements as `items`.
fn copy-array pool: (addr allocation-descriptor), items: (addr array _T), out: (addr handle array _T) {
  var bytes: (addr array byte) <- copy items
  var raw: (addr __handle) <- copy out
  var from: int <- __data bytes
  var size: int <- length bytes
  __copy-to-pool pool, from, size, raw
}

sig __heap -> _: (addr allocation-descriptor)
sig __new-id -> _: int

fn __pool-allocate-raw pool: (addr allocation-descriptor), size: int, out: (addr __handle) {
  __total-size size, 1
  var bounds: (addr __pool) <- copy pool
  var heap: (addr allocation-descriptor) <- __heap
  {
    break-if pool != heap
    __allocate out, size
    __scan-at-every-byte out.payload
    return
  }
  __scan-at-every-byte bounds.next
  var whole: int <- copy size
  whole <- add 4
  var room: int <- copy bounds.limit
  room <- subtract bounds.next
  {
    break-if whole <= room
    __fail "allocate failed: %d bytes do not fit in a pool with %d left", whole, room
  }
  var id: int <- __new-id
  var payload: (addr int) <- copy bounds.next
  copy-to *payload, id
  copy-to out.id, id
  copy-to out.payload, bounds.next
  add-to bounds.next, whole
}

fn __pool-allocate pool: (addr allocation-descriptor), size: int, out: (addr __handle) {
  __pool-allocate-raw pool, size, out
  var start: int <- __object out
  __zero-out start, size
}

# The address of what a handle that is not null points at.
fn __object raw: (addr __handle) -> _: int {
  var start: int <- copy raw.payload
  start <- add 4
  return start
}

fn __pool-allocate-array pool: (addr allocation-descriptor), size: int, out: (addr __handle) {
  __pool-allocate-elements pool, size, 1, out
}

fn __pool-allocate-elements pool: (addr allocation-descriptor), count: int, element-size: int, out: (addr __handle) {
  var size: int <- __total-size count, element-size
  var whole: int <- copy size
  whole <- add 4
  __pool-allocate pool, whole, out
  var start: int <- __object out
  var size-field: (addr int) <- copy start
  copy-to *size-field, size
}

fn __pool-allocate-stream pool: (addr allocation-descriptor), count: int, element-size: int, out: (addr __handle) {
  var size: int <- __total-size count, element-size
  var whole: int <- copy size
  whole <- add __Stream-header-size
  __pool-allocate pool, whole, out
  var start: int <- __object out
  var header: (addr __stream) <- copy start
  copy-to header.capacity, size
}

fn __pool-allocate-region pool: (addr allocation-descriptor), size: int, out: (addr __handle) {
  {
    break-if size >= 8
    __fail "a region of %d bytes has no room for its own descriptor", size, 0
  }
  __pool-allocate pool, size, out
  var start: int <- __object out
  var region: (addr __pool) <- copy start
  copy-to region.next, start
  add-to region.next, 8
  copy-to region.limit, start
  add-to region.limit, size
}

fn __copy-to-pool pool: (addr allocation-descriptor), from: int, size: int, out: (addr __handle) {
  __pool-allocate-array pool, size, out
  var to: int <- __object out
  to <- add 4
  __copy-bytes from, to, size
}

fn __array-size items: (addr array byte) -> _: int {
  var size: int <- length items
  return size
}

fn __check-bounds position: int, element-size: int, size: int {
  var count: int <- copy size
  count <- divide element-size
  break-if position u< count
  __index-failed position, count
}

# Points `out` at a copy of a slice in `pool`.
fn slice-to-string pool: (addr allocation-descriptor), text: (addr slice), out: (addr handle array byte) {
  var start: int, size: int <- __slice-bytes text
  var raw: (addr __handle) <- copy out
  __copy-to-pool pool, start, size, raw
}
