# Screens, real or fake.
#
# A null screen is the real one. Any other is a grid in memory that tests can inspect.
# Rows and columns count from 1, and cell indexes from 0. On a fake screen every character
# takes one cell, even a newline, and wrapping and scrolling wait for the next character.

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
  var cells: (addr handle array screen-cell) <- get screen, data
  populate cells, count
  copy-to screen.num-rows, rows
  copy-to screen.num-cols, columns
  copy-to screen.top-index, 0
  move-cursor screen, 1, 1
  reset-formatting screen
}

# The rows and the columns.
fn screen-size screen: (addr screen) -> _: int, _: int {
  {
    break-if screen != 0
    var rows: int, columns: int <- real-screen-size
    return rows, columns
  }
  return screen.num-rows, screen.num-cols
}

# Fills the screen with spaces, and moves the cursor to the top left.
fn clear-screen screen: (addr screen) {
  {
    break-if screen != 0
    clear-real-screen
    return
  }
  var cells: (addr array screen-cell) <- lookup screen.data
  var position: int <- length cells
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
    move-cursor-on-real-screen row, column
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
    print-code-point-utf8-to-real-screen letter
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
  var storage: __digits
  var digits: (addr __digits) <- address storage
  var from: int, size: int <- __format-hex n, bits, digits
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
    var n: (addr int) <- index numbers, position
    print-int32-decimal screen, *n
    position <- increment
    loop
  }
}

# Makes later text plain: on a fake screen, colour 0 on 7.
fn reset-formatting screen: (addr screen) {
  {
    break-if screen != 0
    reset-formatting-on-real-screen
    return
  }
  var attributes: (addr screen-cell) <- get screen, curr-attributes
  clear-object attributes
  copy-to attributes.background-color, 7
}

# Sets the colours of later text.
fn start-color screen: (addr screen), foreground: int, background: int {
  {
    break-if screen != 0
    start-color-on-real-screen foreground, background
    return
  }
  copy-to screen.curr-attributes.color, foreground
  copy-to screen.curr-attributes.background-color, background
}

# Makes later text bold.
fn start-bold screen: (addr screen) {
  {
    break-if screen != 0
    start-bold-on-real-screen
    return
  }
  copy-to screen.curr-attributes.bold?, 1/true
}

# Underlines later text.
fn start-underline screen: (addr screen) {
  {
    break-if screen != 0
    start-underline-on-real-screen
    return
  }
  copy-to screen.curr-attributes.underline?, 1/true
}

# Swaps the colours of later text.
fn start-reverse-video screen: (addr screen) {
  {
    break-if screen != 0
    start-reverse-video-on-real-screen
    return
  }
  copy-to screen.curr-attributes.reverse?, 1/true
}

# Makes later text blink.
fn start-blinking screen: (addr screen) {
  {
    break-if screen != 0
    start-blinking-on-real-screen
    return
  }
  copy-to screen.curr-attributes.blink?, 1/true
}

# Hides the cursor.
fn hide-cursor screen: (addr screen) {
  {
    break-if screen != 0
    hide-cursor-on-real-screen
    return
  }
  copy-to screen.cursor-hide?, 1/true
}

# Shows the cursor.
fn show-cursor screen: (addr screen) {
  {
    break-if screen != 0
    show-cursor-on-real-screen
    return
  }
  copy-to screen.cursor-hide?, 0/false
}

# The index in a fake screen's `data` of the cell at `row` and `column`.
fn screen-cell-index screen: (addr screen), row: int, column: int -> _/ecx: int {
  var position: int <- copy row
  position <- decrement
  position <- multiply screen.num-cols
  position <- add column
  position <- decrement
  position <- add screen.top-index
  var count: int <- copy screen.num-rows
  count <- multiply screen.num-cols
  {
    break-if position < count
    position <- subtract count
  }
  return position
}

# The index of the cell under the cursor.
fn current-screen-cell-index screen: (addr screen) -> _/ecx: int {
  var position: int <- screen-cell-index screen, screen.cursor-row, screen.cursor-col
  return position
}

# The character in a cell.
fn screen-code-point-utf8-at screen: (addr screen), row: int, column: int -> _: code-point-utf8 {
  var position: int <- screen-cell-index screen, row, column
  var letter: code-point-utf8 <- screen-code-point-utf8-at-idx screen, position
  return letter
}

# The character in a cell, by its index.
fn screen-code-point-utf8-at-idx screen: (addr screen), position: int -> _: code-point-utf8 {
  var cells: (addr array screen-cell) <- lookup screen.data
  var cell: (addr screen-cell) <- index cells, position
  return cell.data
}

# The colour of a cell.
fn screen-color-at screen: (addr screen), row: int, column: int -> _: int {
  var position: int <- screen-cell-index screen, row, column
  var color: int <- screen-color-at-idx screen, position
  return color
}

# The colour of a cell, by its index.
fn screen-color-at-idx screen: (addr screen), position: int -> _: int {
  var cells: (addr array screen-cell) <- lookup screen.data
  var cell: (addr screen-cell) <- index cells, position
  return cell.color
}

# The background colour of a cell.
fn screen-background-color-at screen: (addr screen), row: int, column: int -> _: int {
  var position: int <- screen-cell-index screen, row, column
  var background-color: int <- screen-background-color-at-idx screen, position
  return background-color
}

# The background colour of a cell, by its index.
fn screen-background-color-at-idx screen: (addr screen), position: int -> _: int {
  var cells: (addr array screen-cell) <- lookup screen.data
  var cell: (addr screen-cell) <- index cells, position
  return cell.background-color
}

# Whether a cell is bold.
fn screen-bold-at? screen: (addr screen), row: int, column: int -> _: boolean {
  var position: int <- screen-cell-index screen, row, column
  var bold?: boolean <- screen-bold-at-idx? screen, position
  return bold?
}

# Whether a cell is bold, by its index.
fn screen-bold-at-idx? screen: (addr screen), position: int -> _: boolean {
  var cells: (addr array screen-cell) <- lookup screen.data
  var cell: (addr screen-cell) <- index cells, position
  return cell.bold?
}

# Whether a cell is underlined.
fn screen-underline-at? screen: (addr screen), row: int, column: int -> _: boolean {
  var position: int <- screen-cell-index screen, row, column
  var underline?: boolean <- screen-underline-at-idx? screen, position
  return underline?
}

# Whether a cell is underlined, by its index.
fn screen-underline-at-idx? screen: (addr screen), position: int -> _: boolean {
  var cells: (addr array screen-cell) <- lookup screen.data
  var cell: (addr screen-cell) <- index cells, position
  return cell.underline?
}

# Whether a cell has its colours swapped.
fn screen-reverse-at? screen: (addr screen), row: int, column: int -> _: boolean {
  var position: int <- screen-cell-index screen, row, column
  var reverse?: boolean <- screen-reverse-at-idx? screen, position
  return reverse?
}

# Whether a cell has its colours swapped, by its index.
fn screen-reverse-at-idx? screen: (addr screen), position: int -> _: boolean {
  var cells: (addr array screen-cell) <- lookup screen.data
  var cell: (addr screen-cell) <- index cells, position
  return cell.reverse?
}

# Whether a cell blinks.
fn screen-blink-at? screen: (addr screen), row: int, column: int -> _: boolean {
  var position: int <- screen-cell-index screen, row, column
  var blink?: boolean <- screen-blink-at-idx? screen, position
  return blink?
}

# Whether a cell blinks, by its index.
fn screen-blink-at-idx? screen: (addr screen), position: int -> _: boolean {
  var cells: (addr array screen-cell) <- lookup screen.data
  var cell: (addr screen-cell) <- index cells, position
  return cell.blink?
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
  var cells: (addr array screen-cell) <- lookup screen.data
  var cell: (addr screen-cell) <- index cells, position
  var attributes: (addr screen-cell) <- get screen, curr-attributes
  copy-object attributes, cell
  copy-to cell.data, letter
}

# The top row, blanked, becomes the bottom one.
fn __scroll screen: (addr screen) {
  var cells: (addr array screen-cell) <- lookup screen.data
  var column: int <- copy 1
  {
    break-if column > screen.num-cols
    var position: int <- screen-cell-index screen, 1, column
    var cell: (addr screen-cell) <- index cells, position
    clear-object cell
    column <- increment
    loop
  }
  var top: int <- screen-cell-index screen, 2, 1
  copy-to screen.top-index, top
  copy-to screen.cursor-row, screen.num-rows
}
