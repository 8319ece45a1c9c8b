# The heap. It grows until the system refuses, and nothing in it is ever freed,
# so an addr into it stays valid and new memory is already zero.

# The address of a handle's object, or null for a null handle.
sig lookup source: (handle _T) -> _: (addr _T)

# Doubles the length of an array, keeping its elements. The new ones are zero.
# Other handles and addrs keep pointing at the old array.
fn grow-array items: (addr handle array _T) {
  var bytes: (addr handle array byte) <- copy items
  var old: (addr array byte) <- lookup *bytes
  var size: int <- length old
  var doubled: int <- __doubled size
  populate bytes, doubled
  var new: (addr array byte) <- lookup *bytes
  var from: int <- __data old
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
  var from: int <- __data bytes
  var size: int <- length bytes
  __copy-to-array from, size, copy-of-bytes
}

sig __allocate out: (addr __handle), size: int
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

fn __move-stream bytes: (addr handle stream byte), capacity: int {
  var old: (addr stream byte) <- lookup *bytes
  populate-stream bytes, capacity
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

fn __copy-to-array from: int, size: int, out: (addr handle array byte) {
  var raw: (addr __handle) <- copy out
  __populate raw, size, 1
  var to: int <- copy raw.payload
  to <- add 8
  __copy-bytes from, to, size
}

fn __populate out: (addr __handle), count: int, element-size: int {
  __allocate-elements out, count, element-size, 4
}

fn __populate-stream out: (addr __handle), count: int, element-size: int {
  __allocate-elements out, count, element-size, __Stream-header-size
}

# The header of an array and that of a stream both end with the size in bytes.
fn __allocate-elements out: (addr __handle), count: int, element-size: int, header-size: int {
  var size: int <- __total-size count, element-size
  var whole: int <- copy size
  whole <- add header-size
  __allocate out, whole
  var last-word: int <- copy out.payload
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

const __First-chunk-size 0x100000
const __Chunk-size 0x2000000
const __Large-object 0x80000

# Finds `size` bytes that `heap` has no room for. A large object gets a mapping
# to itself, so that the rest of the current chunk is not wasted.
fn __grow-heap heap: (addr __pool), size: int -> _: int {
  {
    break-if size u< __Large-object
    var mapping: int <- __map-memory size
    return mapping
  }
  var chunk-size: int <- copy __Chunk-size
  {
    break-if heap.limit != 0
    chunk-size <- copy __First-chunk-size
  }
  var start: int <- __map-memory chunk-size
  copy-to heap.next, start
  add-to heap.next, size
  copy-to heap.limit, start
  add-to heap.limit, chunk-size
  return start
}
