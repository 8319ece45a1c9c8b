# The real screen and keyboard.
#
# Most of these do what a function that takes a screen does with `0/screen`.

# Prints `text`.
fn print-string-to-real-screen text: (addr array byte) {
  print-string 0/screen, text
}

# Prints all that was written to `in`, read or not, and consumes nothing.
fn print-stream-to-real-screen in: (addr stream byte) {
  var from: int <- __stream-data in
  var size: int <- stream-size in
  __print 0/screen, from, size
}

# Prints the bytes of a slice.
fn print-slice-to-real-screen text: (addr slice) {
  var from: int, size: int <- __slice-bytes text
  __print 0/screen, from, size
}

# Prints `0x` and eight hex digits.
fn print-int32-hex-to-real-screen n: int {
  print-int32-hex 0/screen, n
}

# Prints a hex digit for every four of the low `bits` bits of `n`.
fn print-int32-hex-bits-to-real-screen n: int, bits: int {
  print-int32-hex-bits 0/screen, n, bits
}

# Prints `n` in decimal.
fn print-int32-decimal-to-real-screen n: int {
  print-int32-decimal 0/screen, n
}

# Clears the screen and moves the cursor to the top left.
fn clear-real-screen {
  clear-screen 0/screen
}

# Makes later text bold.
fn start-bold-on-real-screen {
  start-bold 0/screen
}

# Underlines later text.
fn start-underline-on-real-screen {
  start-underline 0/screen
}

# Swaps the colours of later text.
fn start-reverse-video-on-real-screen {
  start-reverse-video 0/screen
}

# Makes later text blink.
fn start-blinking-on-real-screen {
  start-blinking 0/screen
}

# Makes later text plain.
fn reset-formatting-on-real-screen {
  reset-formatting 0/screen
}

# Hides the cursor.
fn hide-cursor-on-real-screen {
  hide-cursor 0/screen
}

# Shows the cursor.
fn show-cursor-on-real-screen {
  show-cursor 0/screen
}

# Prints the bytes of `letter`, up to the first that is zero.
fn print-code-point-utf8-to-real-screen letter: code-point-utf8 {
  __put-character letter
}

# The rows and columns of the terminal, or two zeros if there is none.
fn real-screen-size -> _: int, _: int {
  var rows: int, columns: int <- __terminal-size
  return rows, columns
}

# Moves the cursor.
fn move-cursor-on-real-screen row: int, column: int {
  move-cursor 0/screen, row, column
}

# Sets the colours of later text.
fn start-color-on-real-screen foreground: int, background: int {
  start-color 0/screen, foreground, background
}

# On a terminal, the key that `next-key` gives. From a file or a pipe, up to four bytes, the first lowest. 0 at the end.
fn read-key-from-real-keyboard -> _: code-point-utf8 {
  {
    var terminal?: boolean <- __is-terminal? __Stdin
    break-unless terminal?
    var next: int <- next-key
    var key: code-point-utf8 <- copy next
    {
      break-if next != End-of-input
      key <- copy 0
    }
    return key
  }
  var storage: (stream byte 4)
  __read __Stdin, &storage
  var start: int, end: int <- __unread-range &storage
  var key: code-point-utf8 <- __pack start, end
  return key
}

# Appends the next line of standard input, with its newline, to `out`; nothing at the end.
fn read-line-from-real-keyboard out: (addr stream byte) {
  # SubX may have left bytes in `Stdin`.
  var in: (addr buffered-file) <- __plain-stdin
  var left: (addr stream byte) <- __buffer in
  var complete?: boolean <- __move-line left, out
  break-if complete?
  in <- __standard-input
  read-line-buffered in, out
}

sig __plain-stdin -> _: (addr buffered-file)
