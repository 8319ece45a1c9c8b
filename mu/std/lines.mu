# Reading a stream by bytes and by lines.

# What every reader of one byte, character or key gives when there is none left.
const End-of-input -1

# Takes the next byte, or gives -1 at the end.
fn next-byte in: (addr stream byte) -> _: int {
  var header: (addr __stream) <- copy in
  {
    break-if header = 0
    var position: int <- copy header.read
    break-if position >= header.write
    increment header.read
    var start: int <- copy header
    start <- add position
    start <- add __Stream-header-size
    var from: (addr byte) <- copy start
    var next: byte <- copy-byte *from
    return next
  }
  return End-of-input
}

# The byte that `next-byte` would give, left unread.
fn peek-next-byte in: (addr stream byte) -> _: int {
  var header: (addr __stream) <- copy in
  {
    break-if header = 0
    break-if header.read >= header.write
    var start: int <- copy header
    start <- add header.read
    start <- add __Stream-header-size
    var from: (addr byte) <- copy start
    var next: byte <- copy-byte *from
    return next
  }
  return End-of-input
}

# Moves the next line, with its newline, from `in` to `out`.
fn read-line in: (addr stream byte), out: (addr stream byte) {
  __move-line in, out
}

# Moves past the next newline, or to the end.
fn skip-next-line in: (addr stream byte) {
  var size: int, whole: int <- __line-size in
  __consume in, whole
}

# Whether the next line, without its newline, is `text`. Moves past it only if so.
fn next-stream-line-equal? in: (addr stream byte), text: (addr array byte) -> _: boolean {
  var start: int <- __unread in
  var size: int, whole: int <- __line-size in
  var equal?: boolean <- __bytes-equal-string? start, size, text
  {
    break-unless equal?
    __consume in, whole
  }
  return equal?
}

# The addresses of the first unread byte and of the end of what was written.
fn __unread-range in: (addr stream byte) -> _: int, _: int {
  var header: (addr __stream) <- copy in
  var start: int <- copy in
  start <- add __Stream-header-size
  var end: int <- copy start
  start <- add header.read
  end <- add header.write
  return start, end
}

# The size of the next line without its newline, and with it if it has one.
fn __line-size in: (addr stream byte) -> _: int, _: int {
  var start: int, unread: int <- __unread-range in
  unread <- subtract start
  var size: int <- __count-until start, unread, '\n'
  var whole: int <- copy size
  {
    break-if size = unread
    whole <- increment
  }
  return size, whole
}

# Returns whether the line was complete.
fn __move-line in: (addr stream byte), out: (addr stream byte) -> _: boolean {
  var size: int, whole: int <- __line-size in
  var from: int <- __consume in, whole
  __write-bytes out, from, whole
  {
    break-if size = whole
    return 1/true
  }
  return 0/false
}

# The address and the size of the room that is left to write in.
fn __free-room out: (addr stream byte) -> _: int, _: int {
  var header: (addr __stream) <- copy out
  var start: int <- __stream-data out
  start <- add header.write
  var room: int <- copy header.capacity
  room <- subtract header.write
  return start, room
}
