# Looking ahead in a stream, and reading it by lines.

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
    break-if equal? = 0/false
    __consume in, whole
  }
  return equal?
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
