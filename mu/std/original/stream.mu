# Reading and looking into a stream, each with an end of its own.

# The next unread byte, left unread, or 0 if there is none.
fn stream-first in: (addr stream byte) -> _: byte {
  var header: (addr __stream) <- copy in
  {
    break-if header.read >= header.write
    var position: int <- copy in
    position <- add header.read
    position <- add __Stream-header-size
    var here: (addr byte) <- copy position
    var first: byte <- copy-byte *here
    return first
  }
  return 0
}

# The last byte written, or 0 if nothing is unread.
fn stream-final in: (addr stream byte) -> _: byte {
  var start: int, end: int <- __unread-range in
  {
    break-if start != end
    return 0
  }
  end <- decrement
  var here: (addr byte) <- copy end
  var final: byte <- copy-byte *here
  return final
}

# Like `stream-to-array`, without the first and last unread byte. Leaves `out`
# alone if fewer than two are unread.
fn unquote-stream-to-array in: (addr stream byte), out: (addr handle array byte) {
  var size: int <- __unread-size in
  break-if size < 2
  size <- subtract 2
  var from: int <- __unread in
  from <- increment
  __copy-to-array from, size, out
}

# Whether `text` and then a newline come next. Consumes nothing.
fn next-line-matches? in: (addr stream byte), text: (addr array byte) -> _: boolean {
  {
    var size: int <- length text
    var unread: int <- __unread-size in
    break-if size >= unread
    var start: int <- __unread in
    var after: int <- copy start
    after <- add size
    var next: int <- __byte-at after
    break-if next != '\n'
    var equal?: boolean <- __bytes-equal-string? start, size, text
    return equal?
  }
  return 0/false
}

# Takes the next byte. At the end, that is a run-time error.
fn read-byte in: (addr stream byte) -> _: byte {
  var header: (addr __stream) <- copy in
  var position: int <- copy header.read
  {
    break-if position >= header.write
    increment header.read
    var start: int <- copy header
    start <- add position
    start <- add __Stream-header-size
    var from: (addr byte) <- copy start
    var next: byte <- copy-byte *from
    return next
  }
  __stream-empty in, 1
  return 0
}
