# Screens, real or fake.
#
# A null screen is the real one: standard output, driven by xterm's escape sequences. Any other is a grid in
# memory that tests can inspect. Rows and columns count from 1, cell indexes from 0, and colours are xterm's 256.
# On a fake screen every character takes one cell, even a newline, and wrapping and scrolling wait for the
# next character.

# A fake screen. Its top left cell is at `top-index` in `data`, and the rest follow round the end.
type screen {
  num-rows: int
  num-cols: int
  data: (handle array screen-cell)
  top-index: int
  cursor-row: int
  cursor-col: int
  cursor-hide?: boolean
  curr-attributes: screen-cell
}

# One character of a fake screen. A cell that was never printed to is all zeros.
type screen-cell {
  data: code-point-utf8
  color: int
  background-color: int
  bold?: boolean
  underline?: boolean
  reverse?: boolean
  blink?: boolean
}

# Makes a fake screen, with the cursor at the top left and colour 0 on 7.
fn initialize-screen screen: (addr screen), rows: int, columns: int {
  __enable-fake-screens
  __total-size columns, 1
  var count: int <- __total-size rows, columns
  populate &screen.data, count
  copy-to screen.num-rows, rows
  copy-to screen.num-cols, columns
  copy-to screen.top-index, 0
  move-cursor screen, 1, 1
  reset-formatting screen
}

# The rows and the columns. For the real screen they are two zeros if there is no terminal.
fn screen-size screen: (addr screen) -> _: int, _: int {
  {
    break-if screen != 0
    var rows: int, columns: int <- __terminal-size
    return rows, columns
  }
  return screen.num-rows, screen.num-cols
}

# Fills the screen with spaces, and moves the cursor to the top left.
fn clear-screen screen: (addr screen) {
  {
    break-if screen != 0
    print-string 0/screen, __Clear-screen
    return
  }
  var position: int <- length screen.data
  {
    break-if position = 0
    position <- decrement
    __set-cell screen, position, ' '
    loop
  }
  move-cursor screen, 1, 1
}

# Moves the cursor. A fake screen ignores a negative coordinate, takes 0 as 1, and goes
# no further than the last row and one past the last column.
fn move-cursor screen: (addr screen), row: int, column: int {
  {
    break-if screen != 0
    __print-between "\x1b[", row, ";"
    __print-between "", column, "H"
    return
  }
  break-if row < 0
  break-if column < 0
  var past-last: int <- copy screen.num-cols
  past-last <- increment
  var new-row: int <- __clamp row, screen.num-rows
  var new-column: int <- __clamp column, past-last
  copy-to screen.cursor-row, new-row
  copy-to screen.cursor-col, new-column
}

# Prints one character.
fn print-code-point-utf8 screen: (addr screen), letter: code-point-utf8 {
  {
    break-if screen != 0
    __put-character letter
    return
  }
  {
    break-if screen.cursor-col <= screen.num-cols
    copy-to screen.cursor-col, 1
    increment screen.cursor-row
  }
  {
    break-if screen.cursor-row <= screen.num-rows
    __scroll screen
  }
  var position: int <- current-screen-cell-index screen
  __set-cell screen, position, letter
  increment screen.cursor-col
}

# Prints one character, given by its number.
fn print-code-point screen: (addr screen), letter: code-point {
  var encoded: code-point-utf8 <- to-utf8 letter
  print-code-point-utf8 screen, encoded
}

# Prints `0x` and eight hex digits.
fn print-int32-hex screen: (addr screen), n: int {
  print-string screen, "0x"
  print-int32-hex-bits screen, n, 32
}

# Prints a hex digit for every four of the low `bits` bits of `n`.
fn print-int32-hex-bits screen: (addr screen), n: int, bits: int {
  var __digits: __digits
  var from: int, size: int <- __format-hex n, bits, &__digits
  __print screen, from, size
}

# Prints `n` in decimal, after enough spaces to fill `width`.
fn print-int32-decimal-right-justified screen: (addr screen), n: int, width: int {
  var size: int <- decimal-size n
  {
    break-if size >= width
    print-string screen, " "
    size <- increment
    loop
  }
  print-int32-decimal screen, n
}

# Prints numbers in decimal, with a space between each two.
fn print-array-of-ints-in-decimal screen: (addr screen), numbers: (addr array int) {
  var count: int <- length numbers
  var position: int <- copy 0
  {
    break-if position = count
    {
      break-if position = 0
      print-string screen, " "
    }
    print-int32-decimal screen, numbers[position]
    position <- increment
    loop
  }
}

# Makes later text plain: on a fake screen, colour 0 on 7.
fn reset-formatting screen: (addr screen) {
  {
    break-if screen != 0
    print-string 0/screen, __Plain-text
    return
  }
  clear-object &screen.curr-attributes
  copy-to screen.curr-attributes.background-color, 7
}

# Sets the colours of later text.
fn start-color screen: (addr screen), foreground: int, background: int {
  {
    break-if screen != 0
    __print-between "\x1b[38;5;", foreground, "m"
    __print-between "\x1b[48;5;", background, "m"
    return
  }
  copy-to screen.curr-attributes.color, foreground
  copy-to screen.curr-attributes.background-color, background
}

# Makes later text bold.
fn start-bold screen: (addr screen) {
  {
    break-if screen != 0
    print-string 0/screen, "\x1b[1m"
    return
  }
  copy-to screen.curr-attributes.bold?, 1/true
}

# Underlines later text.
fn start-underline screen: (addr screen) {
  {
    break-if screen != 0
    print-string 0/screen, "\x1b[4m"
    return
  }
  copy-to screen.curr-attributes.underline?, 1/true
}

# Swaps the colours of later text.
fn start-reverse-video screen: (addr screen) {
  {
    break-if screen != 0
    print-string 0/screen, "\x1b[7m"
    return
  }
  copy-to screen.curr-attributes.reverse?, 1/true
}

# Makes later text blink.
fn start-blinking screen: (addr screen) {
  {
    break-if screen != 0
    print-string 0/screen, "\x1b[5m"
    return
  }
  copy-to screen.curr-attributes.blink?, 1/true
}

# Hides the cursor.
fn hide-cursor screen: (addr screen) {
  {
    break-if screen != 0
    var terminal: (addr __terminal) <- __guard-terminal
    copy-to terminal.cursor-hidden?, 1/true
    print-string 0/screen, __Hide-cursor
    return
  }
  copy-to screen.cursor-hide?, 1/true
}

# Shows the cursor.
fn show-cursor screen: (addr screen) {
  {
    break-if screen != 0
    var terminal: (addr __terminal) <- __terminal
    copy-to terminal.cursor-hidden?, 0/false
    print-string 0/screen, __Show-cursor
    return
  }
  copy-to screen.cursor-hide?, 0/false
}

# Lets `print-string` and its kin reach `__print-to-cells`.
sig __enable-fake-screens

fn __print-to-cells screen: (addr screen), from: int, size: int {
  var end: int <- copy from
  end <- add size
  {
    break-if from = end
    var letter: code-point-utf8, after: int <- __decode from, end
    print-code-point-utf8 screen, letter
    copy-to from, after
    loop
  }
}

fn __clamp n: int, most: int -> _: int {
  {
    break-if n >= 1
    return 1
  }
  {
    break-if n <= most
    return most
  }
  return n
}

fn __set-cell screen: (addr screen), position: int, letter: code-point-utf8 {
  var cell: (addr screen-cell) <- copy &screen.data[position]
  copy-object &screen.curr-attributes, cell
  copy-to cell.data, letter
}

# The top row, blanked, becomes the bottom one.
fn __scroll screen: (addr screen) {
  var cells: (addr array screen-cell) <- lookup screen.data
  var column: int <- copy 1
  {
    break-if column > screen.num-cols
    var position: int <- screen-cell-index screen, 1, column
    clear-object &cells[position]
    column <- increment
    loop
  }
  var top: int <- screen-cell-index screen, 2, 1
  copy-to screen.top-index, top
  copy-to screen.cursor-row, screen.num-rows
}

fn __print-between before: (addr array byte), n: int, after: (addr array byte) {
  print-string 0/screen, before
  print-int32-decimal 0/screen, n
  print-string 0/screen, after
}

# Prints the bytes of `letter`, up to the first that is zero.
fn __put-character letter: code-point-utf8 {
  {
    break-if letter < ' '
    break-if letter > 0xff
    var runtime: (addr __globals) <- __runtime
    var buffer: (addr __stream) <- copy runtime.output
    var to: int <- copy buffer.write
    break-if to >= buffer.capacity
    increment buffer.write
    to <- add runtime.output
    to <- add __Stream-header-size
    var here: (addr byte) <- copy to
    copy-byte-to *here, letter
    return
  }
  var bytes: (addr code-point-utf8) <- copy &letter
  var from: int <- copy bytes
  var size: int <- __count-until from, 4, 0
  __put from, size
}
