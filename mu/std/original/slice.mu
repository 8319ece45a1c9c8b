# Tokenizers that know SubX's comments and strings.

# Points `out` at a copy of a slice on the heap.
fn _slice-to-string text: (addr slice), out: (addr handle array byte) {
  var start: int, size: int <- __slice-bytes text
  __copy-to-array start, size, out
}

# Like `next-token`, over the bytes from `start` up to `end`. In Mu those must be elements of
# [one array](safety.md#refused), and the slice gets a copy of the token.
fn next-token-from-slice start: (addr byte), end: (addr byte), delimiter: byte, out: (addr slice) {
  var first: int <- copy start
  var limit: int <- copy end
  __next-token-between first, limit, delimiter, out
}

# What Mu calls in its place.
fn __copy-next-token start: (addr byte), end: (addr byte), delimiter: byte, out: (addr slice) {
  var first: int <- copy start
  var limit: int <- copy end
  __next-token-between first, limit, delimiter, out
  var token: (handle array byte)
  copy-slice out, &token
  var range: (addr __slice) <- copy out
  first, limit <- __string-bytes token
  copy-to range.start, first
  limit <- add first
  copy-to range.end, limit
}

fn __next-token-between start: int, end: int, delimiter: int, out: (addr slice) {
  var range: (addr __slice) <- copy out
  var next: int <- __skip-matching start, end, delimiter
  copy-to range.start, next
  next <- __skip-not-matching next, end, delimiter
  copy-to range.end, next
}

# Like `next-raw-word`, but a word that starts with `#` runs to the end of its line.
fn next-word in: (addr stream byte), out: (addr slice) {
  var start: int, end: int <- __unread-range in
  start <- __skip-whitespace start, end
  {
    break-if start = end
    var here: (addr byte) <- copy start
    var first: byte <- copy-byte *here
    {
      break-if first = '#'
      end <- __skip-to-whitespace start, end
    }
    {
      break-if first != '#'
      end <- __skip-not-matching start, end, '\n'
    }
  }
  __take-token in, start, end, out
  break-if start != end
  clear-object out
}

# Takes the next word of a line after any spaces. A quoted string and what is attached
# to its end are one word, and `#` takes all the rest of the stream.
fn next-word-or-string in: (addr stream byte), out: (addr slice) {
  skip-chars-matching in, ' '
  var start: int, end: int <- __unread-range in
  var first: byte <- stream-first in
  {
    break-if first != '#'
    __advance in, end
  }
  {
    break-if first != '"'
    skip-string in
  }
  skip-chars-not-matching-whitespace in
  var after: int <- __unread in
  __take-token in, start, after, out
  break-if start != end
  clear-object out
}

# Moves from an opening quote to just past the closing one. A backslash hides the next byte.
fn skip-string in: (addr stream byte) {
  var next: int, end: int <- __unread-range in
  next <- __skip-string next, end
  __advance in, next
}

# Moves to the next `)`, or to the end. Parentheses do not nest.
fn skip-until-close-paren in: (addr stream byte) {
  skip-chars-not-matching in, ')'
}

fn __skip-to-close-paren start: int, end: int -> _: int {
  var next: int <- __skip-not-matching start, end, ')'
  return next
}

fn __skip-string start: int, end: int -> _: int {
  var next: int <- copy start
  next <- increment
  {
    break-if next u>= end
    var letter: int <- __byte-at next
    next <- increment
    {
      break-if letter != '"'
      return next
    }
    loop-if letter != '\\'
    next <- increment
    loop
  }
  return end
}
