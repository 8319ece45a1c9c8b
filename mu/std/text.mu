# Ordering strings, and cutting them up.

# -1, 0 or 1, as `left` comes before, with or after `right` in the order of their bytes, which for UTF-8 is that
# of the code points. A string comes before any longer one that starts with it. A null string is empty.
fn compare-strings left: (addr array byte), right: (addr array byte) -> _: int {
  var here: int, left-size: int <- __bounds-unless-null left
  var there: int, right-size: int <- __bounds-unless-null right
  left-size <- subtract here
  right-size <- subtract there
  var shared: int <- __minimum left-size, right-size
  var same: int <- __count-equal here, there, shared
  {
    break-if same = shared
    here <- add same
    there <- add same
    left-size <- __byte-at here
    right-size <- __byte-at there
  }
  var order: int <- __order left-size, right-size
  return order
}

# Whether `text` ends with `suffix`.
fn string-ends-with? text: (addr array byte), suffix: (addr array byte) -> _: boolean {
  var size: int <- length suffix
  var start: int <- length text
  start <- subtract size
  {
    break-if start >= 0
    return 0/false
  }
  var ends?: boolean <- range-equal? text, start, suffix, 0, size
  return ends?
}

# Points `out` at `count` code points of `text`, from the one numbered `start`.
# Whatever lies outside the text is left out, and a negative `start` counts as 0.
# A null string is empty.
fn substring text: (addr array byte), start: int, count: int, out: (addr handle array byte) {
  var from: int, end: int <- __bounds-unless-null text
  from <- __skip-code-points from, end, start
  var size: int <- __skip-code-points from, end, count
  size <- subtract from
  __copy-to-array from, size, out
}

# Points `out` at the pieces of `text` between delimiters. Each delimiter ends a
# piece, even an empty one, and any text after the last is a piece too. A null string is empty.
fn split-string text: (addr array byte), delimiter: code-point-utf8, out: (addr handle array (handle array byte)) {
  var pieces: (handle stream (handle array byte))
  populate-stream &pieces, 8
  var start: int, end: int <- __bounds-unless-null text
  var next: int <- copy start
  {
    break-if next = end
    var here: int <- copy next
    var letter: code-point-utf8, after: int <- __decode here, end
    next <- copy after
    loop-if letter != delimiter
    __add-piece &pieces, start, here
    start <- copy next
    loop
  }
  {
    break-if start = end
    __add-piece &pieces, start, end
  }
  stream-to-array pieces, out
}

# The address just past a string.
fn __end text: (addr array byte) -> _: int {
  var end: int <- length text
  var start: int <- __data text
  end <- add start
  return end
}

# Where a string starts and ends. A null one is empty.
fn __bounds-unless-null text: (addr array byte) -> _: int, _: int {
  {
    break-if text != 0
    return 0, 0
  }
  var start: int <- __data text
  var end: int <- __end text
  return start, end
}

fn __add-piece pieces: (addr handle stream (handle array byte)), start: int, end: int {
  var piece: (handle array byte)
  var piece-handle: (addr handle array byte) <- copy &piece
  subtract-from end, start
  __copy-to-array start, end, piece-handle
  var list: (addr stream (handle array byte)) <- lookup *pieces
  {
    var full?: boolean <- stream-full? list
    break-unless full?
    grow-stream pieces
    list <- lookup *pieces
  }
  var from: int <- copy piece-handle
  var bytes: (addr stream byte) <- copy list
  __write-bytes bytes, from, __Handle-size
}

# The address and the size of a string's bytes.
fn __string-bytes text: (addr array byte) -> _: int, _: int {
  var start: int <- __data text
  var size: int <- length text
  return start, size
}

fn __fail-with-stream message: (addr stream byte) {
  var text: int <- __stream-to-text message
  __fail "%s", text, 0
}
