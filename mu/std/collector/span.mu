# Spans: making one, finding one, and finding its slots and marks.

# The first slot starts at a multiple of this, so that small objects do not straddle lines of the cache.
const __Slot-alignment 16

# Room to align the first slot, and a spare word after the last: a null check reads even an empty record.
const __Span-padding 20

# A span with room for at least `count` slots, all unmarked, or null if the system has no more memory.
fn __new-span heap: (addr __collector), slot-size: int, count: int, leaf: int -> _: (addr __span) {
  var size-with-mark: int <- copy slot-size
  size-with-mark <- increment
  var size: int <- copy size-with-mark
  size <- multiply count
  size <- add __Span-header-size
  size <- add __Span-padding
  size <- __round-up size, __Page-size
  var span: (addr __span) <- __take-pages heap, size
  {
    break-if span != 0
    return 0
  }
  size <- subtract __Span-header-size
  size <- subtract __Span-padding
  size <- divide size-with-mark
  __lay-out-slots span, slot-size, size
  copy-to span.stride, __Word-stride
  copy-to span.typed?, 1/true
  {
    break-if leaf = 0
    copy-to span.stride, __Leaf-stride
  }
  return span
}

fn __lay-out-slots span: (addr __span), slot-size: int, count: int {
  copy-to span.next, 0
  copy-to span.deferred?, 0/false
  copy-to span.slot-size, slot-size
  copy-to span.slot-count, count
  var first: int <- __mark-address span, count
  first <- __round-up first, __Slot-alignment
  copy-to span.first-slot, first
  var extent: int <- copy count
  extent <- multiply slot-size
  copy-to span.extent, extent
  __clear-marks span
  copy-to span.reciprocal, 0
  break-if count = 1
  var reciprocal: int <- copy -1
  reciprocal <- divide-unsigned slot-size
  reciprocal <- increment
  copy-to span.reciprocal, reciprocal
}

# `unit` is a power of two.
fn __round-up n: int, unit: int -> _: int {
  var rounded: int <- copy n
  rounded <- add unit
  rounded <- decrement
  negate unit
  rounded <- and unit
  return rounded
}

# The span in use that holds an address, or null.
fn __span-at address: int -> _: (addr __span) {
  {
    var word: (addr int) <- __collector-word
    var heap: (addr __collector) <- copy *word
    break-if heap = 0
    shift-right address, __Page-bits
    var entry: int <- copy heap.spans[address]
    break-if entry u<= __Free-page
    var span: (addr __span) <- copy entry
    return span
  }
  return 0
}

# The span in use that follows `span` in memory, or null. The first follows null.
fn __next-span heap: (addr __collector), span: (addr __span) -> _: (addr __span) {
  var page: int <- copy heap.first-page
  {
    break-if span = 0
    page <- copy span
    page <- add span.size
    page <- shift-right __Page-bits
  }
  {
    break-if page >= heap.end-page
    var entry: int <- copy heap.spans[page]
    page <- increment
    loop-if entry u<= __Free-page
    var found: (addr __span) <- copy entry
    return found
  }
  return 0
}

fn __slot-address span: (addr __span), slot: int -> _: int {
  var address: int <- copy slot
  address <- multiply span.slot-size
  address <- add span.first-slot
  return address
}

fn __mark-address span: (addr __span), slot: int -> _: int {
  var address: int <- copy span
  address <- add __Span-header-size
  address <- add slot
  return address
}

# The number of the first slot from `slot` up to `end` that has this mark, or else `end`.
fn __find-mark span: (addr __span), slot: int, end: int, mark: int -> _: int {
  var start: int <- __mark-address span, slot
  subtract-from end, slot
  var found: int <- __count-until start, end, mark
  found <- add slot
  return found
}

fn __clear-marks span: (addr __span) {
  var marks: int <- __mark-address span, 0
  __zero-out marks, span.slot-count
  copy-to span.marked-count, 0
}
