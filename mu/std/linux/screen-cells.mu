# Looking at the cells of a fake screen.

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
  return screen.data[position].data
}

# The colour of a cell.
fn screen-color-at screen: (addr screen), row: int, column: int -> _: int {
  var position: int <- screen-cell-index screen, row, column
  var color: int <- screen-color-at-idx screen, position
  return color
}

# The colour of a cell, by its index.
fn screen-color-at-idx screen: (addr screen), position: int -> _: int {
  return screen.data[position].color
}

# The background colour of a cell.
fn screen-background-color-at screen: (addr screen), row: int, column: int -> _: int {
  var position: int <- screen-cell-index screen, row, column
  var background-color: int <- screen-background-color-at-idx screen, position
  return background-color
}

# The background colour of a cell, by its index.
fn screen-background-color-at-idx screen: (addr screen), position: int -> _: int {
  return screen.data[position].background-color
}

# Whether a cell is bold.
fn screen-bold-at? screen: (addr screen), row: int, column: int -> _: boolean {
  var position: int <- screen-cell-index screen, row, column
  var bold?: boolean <- screen-bold-at-idx? screen, position
  return bold?
}

# Whether a cell is bold, by its index.
fn screen-bold-at-idx? screen: (addr screen), position: int -> _: boolean {
  return screen.data[position].bold?
}

# Whether a cell is underlined.
fn screen-underline-at? screen: (addr screen), row: int, column: int -> _: boolean {
  var position: int <- screen-cell-index screen, row, column
  var underline?: boolean <- screen-underline-at-idx? screen, position
  return underline?
}

# Whether a cell is underlined, by its index.
fn screen-underline-at-idx? screen: (addr screen), position: int -> _: boolean {
  return screen.data[position].underline?
}

# Whether a cell has its colours swapped.
fn screen-reverse-at? screen: (addr screen), row: int, column: int -> _: boolean {
  var position: int <- screen-cell-index screen, row, column
  var reverse?: boolean <- screen-reverse-at-idx? screen, position
  return reverse?
}

# Whether a cell has its colours swapped, by its index.
fn screen-reverse-at-idx? screen: (addr screen), position: int -> _: boolean {
  return screen.data[position].reverse?
}

# Whether a cell blinks.
fn screen-blink-at? screen: (addr screen), row: int, column: int -> _: boolean {
  var position: int <- screen-cell-index screen, row, column
  var blink?: boolean <- screen-blink-at-idx? screen, position
  return blink?
}

# Whether a cell blinks, by its index.
fn screen-blink-at-idx? screen: (addr screen), position: int -> _: boolean {
  return screen.data[position].blink?
}
