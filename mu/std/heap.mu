# The heap.
#
# New memory is zero. An object lasts as long as a handle, an addr or a slice leads to it, and then
# [the collector](mu.md#memory) takes it back.

# The address of a handle's object, or null for a null handle.
sig lookup source: (handle _T) -> _: (addr _T)

# Doubles the length of an array, keeping its elements. The new ones are zero.
# Other handles and addrs keep pointing at the old array.
fn grow-array items: (addr handle array _T) {
  var bytes: (addr handle array byte) <- copy items
  var old: (addr array byte) <- lookup *bytes
  var size: int <- length old
  var doubled: int <- __doubled size
  var from: int <- copy old
  var raw: (addr __handle) <- copy items
  __populate-like from, raw, doubled, __Array-header-size
  var new: (addr array byte) <- lookup *bytes
  from <- add __Array-header-size
  var to: int <- __data new
  __copy-bytes from, to, size
}

# Doubles the capacity of a stream, keeping its contents and positions. Other
# handles and addrs keep pointing at the old stream.
fn grow-stream items: (addr handle stream _T) {
  var bytes: (addr handle stream byte) <- copy items
  var old: (addr stream byte) <- lookup *bytes
  var header: (addr __stream) <- copy old
  var capacity: int <- __doubled header.capacity
  __move-stream bytes, capacity
}

# Makes sure that `size` more bytes fit in a stream, by creating it or moving it
# to a larger one. Other handles and addrs keep the old one.
fn reserve-stream bytes: (addr handle stream byte), size: int {
  var old: (addr stream byte) <- lookup *bytes
  {
    break-if old != 0
    populate-stream bytes, size
    return
  }
  var header: (addr __stream) <- copy old
  var room: int <- copy header.capacity
  room <- subtract header.write
  break-if size <= room
  # Doubling keeps a series of appends linear. Near the limit there is no room for that.
  var capacity: int <- copy header.capacity
  {
    break-if capacity < __Largest-doubled
    capacity <- shift-right 3
  }
  capacity <- add header.capacity
  {
    break-if capacity u<= __Largest-object
    capacity <- copy __Largest-object
  }
  add-to size, header.write
  {
    break-if capacity u>= size
    capacity <- copy size
  }
  __move-stream bytes, capacity
}

# Points `out` at a new array with the same elements as `items`.
fn copy-array-object items: (addr array _T), out: (addr handle array _T) {
  var bytes: (addr array byte) <- copy items
  var copy-of-bytes: (addr handle array byte) <- copy out
  var model: int <- copy items
  var from: int <- __data bytes
  var size: int <- length bytes
  __copy-elements model, from, size, copy-of-bytes
}

sig __allocate out: (addr __handle), size: int

# The same, for an object that will hold a copy of the one at `model`.
sig __allocate-like model: int, out: (addr __handle), size: int

sig __copy-bytes from: int, to: int, size: int
sig __zero-out start: int, size: int

fn __doubled size: int -> _: int {
  {
    break-if size != 0
    __fail "cannot double a capacity of 0", 0, 0
  }
  var doubled: int <- __total-size 2, size
  return doubled
}

# For a stream variable that a slice could outlive.
fn __new-byte-stream capacity: int -> _: (addr stream byte) {
  var bytes: (handle stream byte)
  populate-stream &bytes, capacity
  var stream: (addr stream byte) <- lookup bytes
  return stream
}

# What `write-to-stream` calls, given the addr of a stream's handle. `element-size` may have the leaf bit.
fn __reserve-element items: (addr handle stream byte), element-size: int {
  var raw: (addr __handle) <- copy items
  {
    break-if raw.payload != 0
    __populate-stream raw, 1, element-size
  }
  and-with element-size, __Size-bits
  reserve-stream items, element-size
}

fn __move-stream bytes: (addr handle stream byte), capacity: int {
  var old: (addr stream byte) <- lookup *bytes
  var model: int <- copy old
  var raw: (addr __handle) <- copy bytes
  __populate-like model, raw, capacity, __Stream-header-size
  var new: (addr stream byte) <- lookup *bytes
  var old-header: (addr __stream) <- copy old
  var new-header: (addr __stream) <- copy new
  var from: int <- __stream-data old
  __write-bytes new, from, old-header.write
  var position: int <- copy old-header.read
  copy-to new-header.read, position
}

# The address of an array's first byte.
fn __data bytes: (addr array byte) -> _: int {
  var start: int <- copy bytes
  start <- add 4
  return start
}

# Points `out` at a new string.
fn __copy-to-array from: int, size: int, out: (addr handle array byte) {
  var raw: (addr __handle) <- copy out
  __allocate-elements raw, size, __Leaf-byte, __Array-header-size
  __fill-new-array raw, from, size
}

# Points `out` at a new array of elements from the array or stream at `model`, whatever their type.
fn __copy-elements model: int, from: int, size: int, out: (addr handle array byte) {
  var raw: (addr __handle) <- copy out
  __populate-like model, raw, size, __Array-header-size
  __fill-new-array raw, from, size
}

fn __fill-new-array array: (addr __handle), from: int, size: int {
  var to: int <- copy array.payload
  to <- add 8/id-and-size
  __copy-bytes from, to, size
}

fn __populate out: (addr __handle), count: int, element-size: int {
  __allocate-elements out, count, element-size, __Array-header-size
}

fn __populate-stream out: (addr __handle), count: int, element-size: int {
  __allocate-elements out, count, element-size, __Stream-header-size
}

fn __allocate-elements out: (addr __handle), count: int, element-size: int, header-size: int {
  var whole: int <- copy element-size
  whole <- and __Leaf-bit
  and-with element-size, __Size-bits
  var size: int <- __total-size count, element-size
  whole <- add size
  whole <- add header-size
  __allocate out, whole
  __set-size out, header-size, size
}

# Makes an array or a stream with `size` bytes for the same type of elements as that at `model` has.
fn __populate-like model: int, out: (addr __handle), size: int, header-size: int {
  var whole: int <- __total-size size, 1
  whole <- add header-size
  __allocate-like model, out, whole
  __set-size out, header-size, size
}

# The header of an array and that of a stream both end with the size in bytes.
fn __set-size sequence: (addr __handle), header-size: int, size: int {
  var last-word: int <- copy sequence.payload
  last-word <- add header-size
  var size-field: (addr int) <- copy last-word
  copy-to *size-field, size
}

fn __total-size count: int, element-size: int -> _: int {
  {
    break-if count u> __Largest-object
    var size: int <- copy count
    size <- multiply element-size
    break-if-overflow
    break-if size u> __Largest-object
    return size
  }
  __fail "cannot allocate %d elements of size %d", count, element-size
  return 0
}
