# Gap buffers: text with a cursor in it.
#
# The cursor is the gap. Each side of it holds at most the buffer's capacity, counted in characters.

# The top of `right` is the character at the cursor.
type gap-buffer {
  left: grapheme-stack
  right: grapheme-stack
  read-index: int
}

# Makes an empty buffer.
fn initialize-gap-buffer gap: (addr gap-buffer), capacity: int {
  initialize-grapheme-stack &gap.left, capacity
  initialize-grapheme-stack &gap.right, capacity
}

# Makes a buffer with a capacity of 64, and the cursor after `text`.
fn initialize-gap-buffer-with gap: (addr gap-buffer), text: (addr array byte) {
  initialize-gap-buffer gap, 64
  var letters: __letters
  __letters-of-string text, &letters
  {
    var letter: code-point <- __next-letter &letters
    break-if letter = __No-letter
    add-code-point-at-gap gap, letter
    loop
  }
}

# Empties it.
fn clear-gap-buffer gap: (addr gap-buffer) {
  clear-grapheme-stack &gap.left
  clear-grapheme-stack &gap.right
}

# Pushes each side of one buffer onto that side of another.
fn copy-gap-buffer from: (addr handle gap-buffer), to: (addr handle gap-buffer) {
  copy-grapheme-stack &from.left, &to.left
  copy-grapheme-stack &from.right, &to.right
}

# How many characters each side has room for.
fn gap-buffer-capacity gap: (addr gap-buffer) -> _/edx: int {
  var capacity: int <- length gap.left.data
  return capacity
}

# How many characters there are.
fn gap-buffer-length gap: (addr gap-buffer) -> _: int {
  var count: int <- copy gap.left.top
  count <- add gap.right.top
  return count
}

# How many come before the cursor.
fn index-of-gap gap: (addr gap-buffer) -> _: int {
  return gap.left.top
}

# Whether there are none.
fn gap-buffer-empty? gap: (addr gap-buffer) -> _: boolean {
  var empty?: boolean <- gap-at-start? gap
  var at-end?: boolean <- gap-at-end? gap
  empty? <- and at-end?
  return empty?
}

# Whether none comes before the cursor.
fn gap-at-start? gap: (addr gap-buffer) -> _: boolean {
  var empty?: boolean <- grapheme-stack-empty? &gap.left
  return empty?
}

# Whether none comes after it.
fn gap-at-end? gap: (addr gap-buffer) -> _: boolean {
  var empty?: boolean <- grapheme-stack-empty? &gap.right
  return empty?
}

# Whether there is nothing but digits.
fn gap-buffer-is-decimal-integer? gap: (addr gap-buffer) -> _: boolean {
  var position: int <- gap-buffer-length gap
  {
    position <- decrement
    break-if position < 0
    var letter: code-point-utf8 <- gap-index gap, position
    var digit?: boolean <- decimal-digit? letter
    loop-if digit?
    return 0/false
  }
  return 1/true
}

# The character at a position. If there is none, that is a run-time error.
fn gap-index gap: (addr gap-buffer), position: int -> _: code-point-utf8 {
  var letter: code-point-utf8 <- __letter-or gap, position, __No-letter
  {
    break-if letter != __No-letter
    var count: int <- gap-buffer-length gap
    __index-failed position, count
  }
  return letter
}

# The first character, or -1.
fn first-code-point-utf8-in-gap-buffer gap: (addr gap-buffer) -> _: code-point-utf8 {
  var letter: code-point-utf8 <- __letter-or gap, 0, __No-letter
  return letter
}

# The character before the cursor, or -1.
fn code-point-utf8-before-cursor-in-gap-buffer gap: (addr gap-buffer) -> _: code-point-utf8 {
  var position: int <- copy gap.left.top
  position <- decrement
  var letter: code-point-utf8 <- __letter-or gap, position, __No-letter
  return letter
}

# The character at the cursor, or else the one before it, or else 0.
fn code-point-utf8-at-gap gap: (addr gap-buffer) -> _: code-point-utf8 {
  var position: int <- copy gap.left.top
  position <- decrement
  var letter: code-point-utf8 <- __letter-or gap, position, 0
  letter <- __letter-or gap, gap.left.top, letter
  return letter
}

# Whether a character is an ASCII letter or digit, `_`, `!` or `?`.
fn is-ascii-word-code-point-utf8? letter: code-point-utf8 -> _: boolean {
  {
    var digit?: boolean <- decimal-digit? letter
    break-if digit?
    break-if letter = '_'
    break-if letter = '!'
    break-if letter = '?'
    var position: int <- copy letter
    position <- or 0x20/lower-case
    position <- subtract 'a'
    break-if position u< 26
    return 0/false
  }
  return 1/true
}

# Clears `out`, and if `code-point-utf8-at-gap` is such a character, writes the run of them around the cursor.
fn word-at-gap gap: (addr gap-buffer), out: (addr stream byte) {
  clear-stream out
  var letter: code-point-utf8 <- code-point-utf8-at-gap gap
  var in-word?: boolean <- is-ascii-word-code-point-utf8? letter
  break-unless in-word?
  var position: int <- copy gap.left.top
  {
    position <- decrement
    letter <- __letter-or gap, position, 0
    in-word? <- is-ascii-word-code-point-utf8? letter
    loop-if in-word?
  }
  {
    position <- increment
    letter <- __letter-or gap, position, 0
    in-word? <- is-ascii-word-code-point-utf8? letter
    break-unless in-word?
    write-code-point-utf8 out, letter
    loop
  }
}

# Clears `out`, and writes all the text.
fn emit-gap-buffer gap: (addr gap-buffer), out: (addr stream byte) {
  clear-stream out
  append-gap-buffer gap, out
}

# Appends all the text.
fn append-gap-buffer gap: (addr gap-buffer), out: (addr stream byte) {
  var position: int <- copy 0
  {
    var letter: code-point-utf8 <- __letter-or gap, position, __No-letter
    break-if letter = __No-letter
    write-code-point-utf8 out, letter
    position <- increment
    loop
  }
}

# Whether the text is `text`.
fn gap-buffer-equal? gap: (addr gap-buffer), text: (addr array byte) -> _: boolean {
  var letters: __letters
  __letters-of-string text, &letters
  var position: int <- copy 0
  {
    var expected: code-point <- __next-letter &letters
    var letter: code-point-utf8 <- __letter-or gap, position, __No-letter
    var actual: code-point <- to-code-point letter
    break-if actual != expected
    position <- increment
    loop-if actual != __No-letter
    return 1/true
  }
  return 0/false
}

# Whether two buffers have the same text, wherever their cursors are.
fn gap-buffers-equal? one: (addr gap-buffer), other: (addr gap-buffer) -> _: boolean {
  var position: int <- copy 0
  {
    var letter: code-point-utf8 <- __letter-or one, position, __No-letter
    var other-letter: code-point-utf8 <- __letter-or other, position, __No-letter
    break-if letter != other-letter
    position <- increment
    loop-if letter != __No-letter
    return 1/true
  }
  return 0/false
}

# Goes back to reading from the start. The position for reading has nothing to do with the cursor.
fn rewind-gap-buffer gap: (addr gap-buffer) {
  copy-to gap.read-index, 0
}

# Whether all has been read.
fn gap-buffer-scan-done? gap: (addr gap-buffer) -> _: boolean {
  var count: int <- gap-buffer-length gap
  {
    break-if gap.read-index >= count
    return 0/false
  }
  return 1/true
}

# The next character, left unread, or 0.
fn peek-from-gap-buffer gap: (addr gap-buffer) -> _: code-point-utf8 {
  var letter: code-point-utf8 <- __letter-or gap, gap.read-index, 0
  return letter
}

# Takes the next character, or gives 0.
fn read-from-gap-buffer gap: (addr gap-buffer) -> _: code-point-utf8 {
  var letter: code-point-utf8 <- peek-from-gap-buffer gap
  {
    var done?: boolean <- gap-buffer-scan-done? gap
    break-if done?
    increment gap.read-index
  }
  return letter
}

# Makes the latest character unread.
fn put-back-from-gap-buffer gap: (addr gap-buffer) {
  break-if gap.read-index = 0
  decrement gap.read-index
}

# Reads past spaces, but not past newlines.
fn skip-spaces-from-gap-buffer gap: (addr gap-buffer) {
  var letter: code-point-utf8 <- peek-from-gap-buffer gap
  break-if letter != ' '
  increment gap.read-index
  loop
}

fn __letter-or gap: (addr gap-buffer), position: int, otherwise: code-point-utf8 -> _: code-point-utf8 {
  {
    break-if position u>= gap.left.top
    return gap.left.data[position]
  }
  subtract-from position, gap.left.top
  {
    break-if position u>= gap.right.top
    var from-bottom: int <- copy gap.right.top
    from-bottom <- decrement
    from-bottom <- subtract position
    return gap.right.data[from-bottom]
  }
  return otherwise
}
