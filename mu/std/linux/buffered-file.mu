# Buffered files.
#
# A `buffered-file` is read or written a little at a time. What is written reaches
# the file when the buffer fills, at `flush` and at `close-file`, but not at exit.
#
# A file from `open-file`, `create-file` or `append-file` lets the program see failures:
# after one, reads give the end of the file, writes are dropped, and `close-file` returns
# the negative error number. With any other file a failure is a run-time error.

# SubX knows this layout: a descriptor or the address of a stream, then a stream.
type __file {
  source: int
  buffer: __stream
}

# Follows the buffer of a file whose `source` is `__Has-details`.
type __file-details {
  descriptor: int
  status: int
  memory: (handle stream byte)
}

# Two numbers that no descriptor has.
const __Has-details 0x07ffffff
const __Closed 0x07fffffe
const __File-header-size 16
const __File-buffer-size 0x1000
const __Read-ahead-size 0x10000

# Opens a file to read. Returns 0, or a negative error number with `out` unchanged.
fn open-file name: (addr array byte), out: (addr handle buffered-file) -> _: int {
  var status: int <- __open-with-details name, __Open-to-read, out
  return status
}

# Creates a file to write, or empties an existing one. Returns as `open-file` does.
fn create-file name: (addr array byte), out: (addr handle buffered-file) -> _: int {
  var status: int <- __open-with-details name, __Open-to-replace, out
  return status
}

# Opens a file to write at its end, creating it if need be. Returns as `open-file` does.
fn append-file name: (addr array byte), out: (addr handle buffered-file) -> _: int {
  var status: int <- __open-with-details name, __Open-to-append, out
  return status
}

# Flushes and closes a file. Returns 0, or the first negative error number that it met.
fn close-file file: (addr buffered-file) -> _: int {
  var header: (addr __file) <- copy file
  var descriptor: int <- __descriptor file
  var status: int <- copy 0
  {
    break-if descriptor >= 0
    flush file
  }
  {
    break-if descriptor < 0
    status <- __close-descriptor file, descriptor
  }
  {
    break-if header.source != __Has-details
    var details: (addr __file-details) <- __details file
    break-if details.status = 0
    status <- copy details.status
  }
  copy-to header.source, __Closed
  __discard-buffer file
  return status
}

# Points `out` at an empty file in memory. What is flushed to it can be read back.
fn new-buffered-file out: (addr handle buffered-file) {
  var details: (addr __file-details) <- __new-file __Has-details, out
  copy-to details.descriptor, -1
  var memory: (addr handle stream byte) <- get details, memory
  reserve-stream memory, 0
}

# Points `out` at a file in memory that reads back `text`.
fn populate-buffered-file-containing text: (addr array byte), out: (addr handle buffered-file) {
  new-buffered-file out
  var file: (addr buffered-file) <- lookup *out
  write-buffered file, text
  flush file
}

# Takes the next byte, or gives 0xffffffff at the end.
fn read-byte-buffered in: (addr buffered-file) -> _: byte {
  {
    var header: (addr __file) <- copy in
    var position: int <- copy header.buffer.read
    {
      break-if position >= header.buffer.write
      increment header.buffer.read
      var start: int <- copy header
      start <- add position
      start <- add __File-header-size
      var here: (addr byte) <- copy start
      var letter: byte <- copy-byte *here
      return letter
    }
    var buffer: (addr stream byte) <- __fill-buffer in
    loop-if buffer != 0
  }
  # A byte in a register is a whole word, though no literal may say so.
  var end: byte <- copy 0
  end <- decrement
  return end
}

# Appends the next line, with its newline, to `out`; nothing at the end.
fn read-line-buffered in: (addr buffered-file), out: (addr stream byte) {
  var buffer: (addr stream byte) <- __fill-buffer in
  break-if buffer = 0
  var complete?: boolean <- __move-line buffer, out
  loop-if complete? = 0/false
}

# Appends all the rest of a file to `out`.
fn slurp in: (addr buffered-file), out: (addr stream byte) {
  var buffer: (addr stream byte) <- __fill-buffer in
  break-if buffer = 0
  write-stream out, buffer
  loop
}

# Points `out` at all the remaining lines, each with its newline.
fn read-lines in: (addr buffered-file), out: (addr handle array (handle array byte)) {
  var storage: (handle stream byte)
  var text-handle: (addr handle stream byte) <- address storage
  {
    reserve-stream text-handle, __File-buffer-size
    var buffer: (addr stream byte) <- __fill-buffer in
    break-if buffer = 0
    var so-far: (addr stream byte) <- lookup storage
    __move-what-fits so-far, buffer
    loop
  }
  var text: (addr stream byte) <- lookup storage
  var lines: (handle stream (handle array byte))
  var lines-handle: (addr handle stream (handle array byte)) <- address lines
  populate-stream lines-handle, 8
  {
    var start: int <- __unread text
    skip-next-line text
    var end: int <- __unread text
    break-if start = end
    __add-piece lines-handle, start, end
    loop
  }
  var all: (addr stream (handle array byte)) <- lookup lines
  stream-to-array all, out
}

# Writes `text`; a null string is empty.
fn write-buffered out: (addr buffered-file), text: (addr array byte) {
  break-if text = 0
  var size: int <- length text
  var from: int <- copy text
  from <- add 4
  __write-to-file out, from, size
}

# Writes the low byte of `n`.
fn write-byte-buffered out: (addr buffered-file), n: int {
  var header: (addr __file) <- copy out
  var position: int <- copy header.buffer.write
  {
    break-if position >= header.buffer.capacity
    increment header.buffer.write
    var start: int <- copy header
    start <- add position
    start <- add __File-header-size
    var to: (addr byte) <- copy start
    var low: byte <- copy-byte n
    copy-byte-to *to, low
    return
  }
  __drain out
  var buffer: (addr stream byte) <- __buffer out
  append-byte buffer, n
}

# Sends what was written and has not been sent.
fn flush out: (addr buffered-file) {
  __drain out
  var header: (addr __file) <- copy out
  break-if header.source != __Stdout
  __flush-output
}

fn __open-with-details name: (addr array byte), flags: int, out: (addr handle buffered-file) -> _: int {
  var descriptor: int <- __open name, flags, 0x1b6/all-read-and-write
  {
    break-if descriptor >= 0
    return descriptor
  }
  var details: (addr __file-details) <- __new-file __Has-details, out
  copy-to details.descriptor, descriptor
  return 0
}

fn __new-file source: int, out: (addr handle buffered-file) -> _: (addr __file-details) {
  var raw: (addr __handle) <- copy out
  var size: int <- copy __File-buffer-size
  size <- add 32/header-and-details
  __allocate raw, size
  var file: (addr buffered-file) <- lookup *out
  var header: (addr __file) <- copy file
  copy-to header.source, source
  copy-to header.buffer.capacity, __File-buffer-size
  var details: (addr __file-details) <- __details file
  return details
}

fn __buffer file: (addr buffered-file) -> _: (addr stream byte) {
  var header: (addr __file) <- copy file
  var inline: (addr __stream) <- get header, buffer
  var buffer: (addr stream byte) <- copy inline
  return buffer
}

fn __details file: (addr buffered-file) -> _: (addr __file-details) {
  var header: (addr __file) <- copy file
  var position: int <- copy file
  position <- add __File-header-size
  position <- add header.buffer.capacity
  var details: (addr __file-details) <- copy position
  return details
}

fn __discard-buffer file: (addr buffered-file) {
  var header: (addr __file) <- copy file
  copy-to header.buffer.write, 0
  copy-to header.buffer.read, 0
}

# The descriptor, or the address of the stream, that is behind a file.
fn __source file: (addr buffered-file) -> _: int {
  var header: (addr __file) <- copy file
  {
    break-if header.source = __Has-details
    return header.source
  }
  var details: (addr __file-details) <- __details file
  {
    break-if details.descriptor < 0
    return details.descriptor
  }
  var memory: (addr stream byte) <- lookup details.memory
  var source: int <- copy memory
  return source
}

# The descriptor behind a file, or -1 if it is a stream.
fn __descriptor file: (addr buffered-file) -> _: int {
  var source: int <- __source file
  {
    compare source, __Descriptor-limit
    break-if-addr<
    return -1
  }
  return source
}

fn __close-descriptor file: (addr buffered-file), descriptor: int -> _: int {
  # Only a descriptor that is open for writing accepts a write of nothing. The
  # buffer of any other holds what was read ahead.
  var writable: int <- __system-call __Sys-write, descriptor, 0, 0
  {
    break-if writable = -9/bad-descriptor
    flush file
  }
  var status: int <- __close descriptor
  return status
}

fn __write-to-file out: (addr buffered-file), from: int, size: int {
  var header: (addr __file) <- copy out
  var room: int <- copy header.buffer.capacity
  room <- subtract header.buffer.write
  var inline: (addr __stream) <- get header, buffer
  var buffer: (addr stream byte) <- copy inline
  {
    break-if size > room
    __write-bytes buffer, from, size
    return
  }
  __write-bytes buffer, from, room
  add-to from, room
  subtract-from size, room
  __drain out
  loop
}

# Empties the buffer into what is behind the file.
fn __drain file: (addr buffered-file) {
  var header: (addr __file) <- copy file
  var buffer: (addr stream byte) <- __buffer file
  var from: int <- __unread buffer
  var size: int <- __unread-size buffer
  __discard-buffer file
  {
    break-if header.source = __Has-details
    __fail-if-closed header
    var out: (addr stream byte) <- copy header.source
    __send out, from, size
    return
  }
  var details: (addr __file-details) <- __details file
  {
    break-if details.descriptor >= 0
    var memory-handle: (addr handle stream byte) <- get details, memory
    reserve-stream memory-handle, size
    var memory: (addr stream byte) <- lookup details.memory
    __write-bytes memory, from, size
    return
  }
  break-if details.status != 0
  __flush-output
  var status: int <- __write-fully details.descriptor, from, size
  copy-to details.status, status
}

fn __fail-if-closed header: (addr __file) {
  break-if header.source != __Closed
  __fail "the file is closed", 0, 0
}

# The file's buffer with something unread in it, or null at the end.
fn __fill-buffer file: (addr buffered-file) -> _: (addr stream byte) {
  var header: (addr __file) <- copy file
  var buffer: (addr stream byte) <- __buffer file
  {
    break-if header.buffer.read < header.buffer.write
    __fail-if-closed header
    __discard-buffer file
    var source: int <- __source file
    var count: int <- __read-with-read-ahead source, buffer
    break-if count > 0
    __note-read-result file, count
    return 0
  }
  return buffer
}

fn __note-read-result file: (addr buffered-file), status: int {
  break-if status = 0
  var header: (addr __file) <- copy file
  {
    break-if header.source = __Has-details
    __fail-to-read header.source, status
  }
  var details: (addr __file-details) <- __details file
  break-if details.status != 0
  copy-to details.status, status
}

fn __fail-to-read descriptor: int, status: int {
  negate status
  __fail "cannot read from descriptor %d: system error %d", descriptor, status
}

# Reads once from a descriptor or a stream. Returns the count, or a negative error number.
fn __read-source source: int, out: (addr stream byte) -> _: int {
  {
    compare source, __Descriptor-limit
    break-if-addr<
    var in: (addr stream byte) <- copy source
    var moved: int <- __move-what-fits out, in
    return moved
  }
  var count: int <- __read-descriptor source, out
  return count
}

fn __read source: int, out: (addr stream byte) -> _: int {
  var count: int <- __read-source source, out
  {
    break-if count >= 0
    __fail-to-read source, count
  }
  return count
}

fn __read-with-read-ahead source: int, out: (addr stream byte) -> _: int {
  {
    break-if source = __Stdin
    var direct: int <- __read-source source, out
    return direct
  }
  var pending: (addr stream byte) <- __read-ahead
  var count: int <- __move-what-fits out, pending
  return count
}

# The buffer of `Stdin` is tiny, so standard input is fetched in large pieces into this
# stream, which every reader of it looks at first. It is empty only at the end.
fn __read-ahead -> _: (addr stream byte) {
  var read-ahead: (addr handle stream byte) <- __input-state
  var pending: (addr stream byte) <- lookup *read-ahead
  {
    break-if pending != 0
    populate-stream read-ahead, __Read-ahead-size
    pending <- lookup *read-ahead
  }
  {
    var empty?: boolean <- stream-empty? pending
    break-if empty? = 0/false
    truncate-stream pending, 0
    __read __Stdin, pending
  }
  return pending
}
