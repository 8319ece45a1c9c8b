# Reading a stream by lines.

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
