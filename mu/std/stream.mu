# Streams.
#
# A stream has a fixed capacity, a write position and a read position. Writing
# past the capacity or reading past the write position is a run-time error, and
# reading frees no room. `reserve-stream` and `grow-stream` make a heap stream larger.

# Appends `text`; a null string is empty. SubX may pass a descriptor as `out`.
fn write out: (addr stream byte), text: (addr array byte) {
  break-if text = 0
  var size: int <- length text
  var from: int <- copy text
  from <- add 4
  {
    var target: int <- copy out
    break-if target u< __Descriptor-limit
    __write-bytes out, from, size
    return
  }
  __send out, from, size
}

# Appends the bytes of `text` from position `start` up to, but not including, `end`.
fn write-range out: (addr stream byte), text: (addr array byte), start: int, end: int {
  subtract-from end, start
  var from: int <- __range text, start, end
  __write-bytes out, from, end
}

# Moves the unread part of `in` to `out`. SubX may pass a descriptor as `out`.
fn write-stream out: (addr stream byte), in: (addr stream byte) {
  var size: int <- __unread-size in
  var from: int <- __consume in, size
  __send out, from, size
}

# Appends the low byte of `n`.
fn append-byte out: (addr stream byte), n: int {
  var header: (addr __stream) <- copy out
  var position: int <- copy header.write
  {
    break-if position >= header.capacity
    increment header.write
    var start: int <- copy header
    start <- add position
    start <- add __Stream-header-size
    var to: (addr byte) <- copy start
    copy-byte-to *to, n
    return
  }
  __stream-full out, 1
}

# Appends the four bytes of `n`, lowest first.
fn write-int out: (addr stream byte), n: int {
  var bytes: (addr int) <- copy &n
  var from: int <- copy bytes
  __write-bytes out, from, 4
}

# Whether all that was written has been read. A null stream is empty.
fn stream-empty? items: (addr stream _) -> _: boolean {
  var header: (addr __stream) <- copy items
  {
    break-if header = 0
    break-if header.read >= header.write
    return 0/false
  }
  return 1/true
}

# Whether there is no room left to write.
fn stream-full? items: (addr stream _) -> _: boolean {
  var header: (addr __stream) <- copy items
  {
    break-if header.write < header.capacity
    return 1/true
  }
  return 0/false
}

# How many bytes have been written, read or not. A null stream has none.
fn stream-size bytes: (addr stream byte) -> _: int {
  var header: (addr __stream) <- copy bytes
  {
    break-if header != 0
    return 0
  }
  return header.write
}

# Empties a stream and zeroes its whole capacity.
fn clear-stream items: (addr stream _) {
  var header: (addr __stream) <- copy items
  copy-to header.write, 0
  copy-to header.read, 0
  var start: int <- copy header
  start <- add __Stream-header-size
  __zero-out start, header.capacity
}

# Forgets all but the first `size` bytes written, in constant time.
fn truncate-stream bytes: (addr stream byte), size: int {
  var header: (addr __stream) <- copy bytes
  {
    break-if size u<= header.write
    __fail "cannot truncate to %d bytes a stream of %d", size, header.write
  }
  copy-to header.write, size
  break-if header.read <= size
  copy-to header.read, size
}

# Moves the read position back to the start. A null stream is left alone.
fn rewind-stream items: (addr stream _) {
  break-if items = 0
  var header: (addr __stream) <- copy items
  copy-to header.read, 0
}

# Points `out` at a new array of the unread elements, and leaves them unread.
fn stream-to-array items: (addr stream _T), out: (addr handle array _T) {
  var bytes: (addr stream byte) <- copy items
  var copy-of-bytes: (addr handle array byte) <- copy out
  var from: int <- __unread bytes
  var size: int <- __unread-size bytes
  var model: int <- copy items
  __copy-elements model, from, size, copy-of-bytes
}

# Whether all that was written, read or not, equals `text`. Null equals nothing.
fn stream-data-equal? bytes: (addr stream byte), text: (addr array byte) -> _: boolean {
  {
    break-if bytes = 0
    break-if text = 0
    var header: (addr __stream) <- copy bytes
    var start: int <- copy bytes
    start <- add __Stream-header-size
    var equal?: boolean <- __bytes-equal-string? start, header.write, text
    return equal?
  }
  return 0/false
}

# Turns a stream that is about to be dropped into a string, and returns its address. This needs no heap.
fn __stream-to-text bytes: (addr stream byte) -> _: int {
  var header: (addr __stream) <- copy bytes
  copy-to header.capacity, header.write
  var size-field: (addr int) <- copy &header.capacity
  var text: int <- copy size-field
  return text
}

# The address of a stream's first byte.
fn __stream-data bytes: (addr stream byte) -> _: int {
  var start: int <- copy bytes
  start <- add __Stream-header-size
  return start
}

# The address of a stream's first unread byte.
fn __unread in: (addr stream byte) -> _: int {
  var header: (addr __stream) <- copy in
  var start: int <- copy header.read
  var base: int <- copy in
  start <- add base
  start <- add __Stream-header-size
  return start
}

fn __unread-size in: (addr stream byte) -> _: int {
  var header: (addr __stream) <- copy in
  var size: int <- copy header.write
  size <- subtract header.read
  return size
}

# Marks `size` bytes as read, and returns their address.
fn __consume in: (addr stream byte), size: int -> _: int {
  var header: (addr __stream) <- copy in
  var left: int <- copy header.write
  left <- subtract header.read
  {
    break-if size u<= left
    __stream-empty in, size
  }
  var start: int <- copy in
  start <- add __Stream-header-size
  start <- add header.read
  add-to header.read, size
  return start
}

sig __write-bytes out: (addr stream byte), from: int, size: int

# Moves as many unread bytes as there is room for, and returns their count.
fn __move-what-fits out: (addr stream byte), in: (addr stream byte) -> _: int {
  var header: (addr __stream) <- copy out
  var count: int <- copy header.capacity
  count <- subtract header.write
  var unread: int <- __unread-size in
  {
    break-if count <= unread
    count <- copy unread
  }
  var from: int <- __consume in, count
  __write-bytes out, from, count
  return count
}

fn __stream-empty in: (addr stream byte), size: int {
  var left: int <- __unread-size in
  __fail "stream empty: a read of size %d with %d bytes left", size, left
}

fn __stream-full out: (addr stream byte), size: int {
  var header: (addr __stream) <- copy out
  __fail "stream full: no room for a write of size %d in a capacity of %d", size, header.capacity
}
