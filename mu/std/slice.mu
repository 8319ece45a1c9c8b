# Slices and tokens.
#
# A slice is a range of bytes inside a stream. It copies nothing, so it changes if they are overwritten,
# and it [keeps the stream alive](mu.md#memory). White space is space, tab, CR and LF.

type __slice {
  start: int
  end: int
}

# Whether a slice has no bytes.
fn slice-empty? text: (addr slice) -> _: boolean {
  var range: (addr __slice) <- copy text
  {
    break-if range.start u< range.end
    return 1/true
  }
  return 0/false
}

# Whether a slice has the same bytes as `other`. A null string is empty.
fn slice-equal? text: (addr slice), other: (addr array byte) -> _: boolean {
  var range: (addr __slice) <- copy text
  var size: int <- copy range.end
  size <- subtract range.start
  var other-size: int <- copy 0
  {
    break-if other = 0
    other-size <- length other
  }
  {
    break-if size = other-size
    return 0/false
  }
  var there: int <- copy other
  there <- add 4
  var equal?: boolean <- __bytes-equal? range.start, there, size
  return equal?
}

# Whether a slice begins with `prefix`.
fn slice-starts-with? text: (addr slice), prefix: (addr array byte) -> _: boolean {
  var start: int, size: int <- __slice-bytes text
  var starts?: boolean <- __bytes-start-with? start, size, prefix
  return starts?
}

# Appends the bytes of a slice.
fn write-slice out: (addr stream byte), text: (addr slice) {
  var start: int, size: int <- __slice-bytes text
  __write-bytes out, start, size
}

# Points `out` at a new string with the bytes of a slice.
fn copy-slice text: (addr slice), out: (addr handle array byte) {
  var start: int, size: int <- __slice-bytes text
  __copy-to-array start, size, out
}

# Skips any delimiters, then takes the bytes up to the next one, which stays
# unread. `out` is empty at the end.
fn next-token in: (addr stream byte), delimiter: byte, out: (addr slice) {
  var start: int, end: int <- __unread-range in
  start <- __skip-matching start, end, delimiter
  end <- subtract start
  end <- __count-until start, end, delimiter
  end <- add start
  __take-token in, start, end, out
}

# Takes the next word between white space. `out` is empty at the end.
fn next-raw-word in: (addr stream byte), out: (addr slice) {
  var start: int, end: int <- __unread-range in
  start <- __skip-whitespace start, end
  end <- __skip-to-whitespace start, end
  __take-token in, start, end, out
  break-if start != end
  clear-object out
}

# Moves past any bytes equal to `delimiter`.
fn skip-chars-matching in: (addr stream byte), delimiter: byte {
  var next: int, end: int <- __unread-range in
  next <- __skip-matching next, end, delimiter
  __advance in, next
}

# Moves to the next `delimiter`, or to the end.
fn skip-chars-not-matching in: (addr stream byte), delimiter: byte {
  var next: int, end: int <- __unread-range in
  next <- __skip-not-matching next, end, delimiter
  __advance in, next
}

# Moves past any white space.
fn skip-chars-matching-whitespace in: (addr stream byte) {
  var next: int, end: int <- __unread-range in
  next <- __skip-whitespace next, end
  __advance in, next
}

# Moves to the next white space, or to the end.
fn skip-chars-not-matching-whitespace in: (addr stream byte) {
  var next: int, end: int <- __unread-range in
  next <- __skip-to-whitespace next, end
  __advance in, next
}

# The address and the size of a slice's bytes.
fn __slice-bytes text: (addr slice) -> _: int, _: int {
  var range: (addr __slice) <- copy text
  var size: int <- copy range.end
  size <- subtract range.start
  {
    break-if size >= 0
    size <- copy 0
  }
  return range.start, size
}

# A range that ends before it starts is empty.
fn __distance start: int, end: int -> _: int {
  {
    break-if start u< end
    return 0
  }
  var size: int <- copy end
  size <- subtract start
  return size
}

# Moves the read position to an address in the unread part.
fn __advance in: (addr stream byte), position: int {
  var header: (addr __stream) <- copy in
  var offset: int <- copy position
  var base: int <- copy in
  offset <- subtract base
  offset <- subtract __Stream-header-size
  copy-to header.read, offset
}

# Makes `out` the unread bytes from `start` up to `end`, and moves past them.
fn __take-token in: (addr stream byte), start: int, end: int, out: (addr slice) {
  var range: (addr __slice) <- copy out
  copy-to range.start, start
  copy-to range.end, end
  __advance in, end
}

fn __skip-matching start: int, end: int, delimiter: int -> _: int {
  var next: int <- copy start
  {
    break-if next u>= end
    var here: (addr byte) <- copy next
    var letter: byte <- copy-byte *here
    break-if letter != delimiter
    next <- increment
    loop
  }
  return next
}

fn __skip-not-matching start: int, end: int, delimiter: int -> _: int {
  var size: int <- __distance start, end
  var next: int <- __count-until start, size, delimiter
  next <- add start
  return next
}

fn __skip-whitespace start: int, end: int -> _: int {
  var next: int <- copy start
  next <- decrement
  {
    next <- increment
    break-if next u>= end
    var here: (addr byte) <- copy next
    var letter: byte <- copy-byte *here
    break-if letter > ' '
    loop-if letter = ' '
    loop-if letter = '\n'
    loop-if letter = '\t'
    loop-if letter = '\r'
  }
  return next
}

fn __skip-to-whitespace start: int, end: int -> _: int {
  var next: int <- copy start
  next <- decrement
  {
    next <- increment
    break-if next u>= end
    var here: (addr byte) <- copy next
    var letter: byte <- copy-byte *here
    loop-if letter > ' '
    break-if letter = ' '
    break-if letter = '\n'
    break-if letter = '\t'
    loop-if letter != '\r'
  }
  return next
}
