# Small things with streams.

# Writes all of `text` and returns false, or if there is no room writes nothing and returns true.
fn try-write out: (addr stream byte), text: (addr array byte) -> _: boolean {
  var from: int, size: int <- __text-of-string text
  var room: int <- space-remaining-in-stream out
  {
    break-if size <= room
    return 1/true
  }
  __write-bytes out, from, size
  return 0/false
}

# How many more bytes can be written.
fn space-remaining-in-stream bytes: (addr stream byte) -> _: int {
  var start: int, room: int <- __free-room bytes
  return room
}

# Appends the unread part of `in`, and leaves it unread.
fn write-stream-immutable out: (addr stream byte), in: (addr stream byte) {
  var from: int, size: int <- __text-of-stream in
  __write-bytes out, from, size
}

# The next byte, left unread. At the end, that is a run-time error.
fn peek-byte in: (addr stream byte) -> _: byte {
  var next: byte <- read-byte in
  var header: (addr __stream) <- copy in
  decrement header.read
  return next
}

# Drops the last byte written. If there is none, that is a run-time error.
fn undo-append-byte out: (addr stream byte) {
  var size: int <- stream-size out
  size <- decrement
  truncate-stream out, size
}

# Whether all that was written to two streams is the same, whatever has been read.
fn streams-data-equal? one: (addr stream byte), other: (addr stream byte) -> _: boolean {
  var size: int <- stream-size one
  var other-size: int <- stream-size other
  {
    break-if size = other-size
    return 0/false
  }
  var start: int <- __stream-data one
  var other-start: int <- __stream-data other
  var equal?: boolean <- __bytes-equal? start, other-start, size
  return equal?
}
