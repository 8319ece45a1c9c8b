# Looking into a fake screen.

# Whether every cell is zero or a space, and every pixel is zero.
fn fake-screen-empty? screen: (addr screen) -> _: boolean {
  var position: int <- length screen.data
  {
    position <- decrement
    break-if position < 0
    loop-if screen.data[position].data = 0
    loop-if screen.data[position].data = ' '
    return 0/false
  }
  var start: int, end: int <- __text-of-string screen.pixels
  end <- add start
  start <- __skip-matching start, end, 0
  {
    break-if start = end
    return 0/false
  }
  return 1/true
}

# The position of a cell in `data`.
fn screen-cell-index screen: (addr screen), x: int, y: int -> _/ecx: int {
  var position: int <- copy y
  position <- multiply screen.width
  position <- add x
  return position
}

# The position of a pixel in `pixels`.
fn pixel-index screen: (addr screen), x: int, y: int -> _/ecx: int {
  shift-left y, 3/cell-width
  var position: int <- screen-cell-index screen, x, y
  return position
}

# The glyph in a cell.
fn screen-code-point-at screen: (addr screen), x: int, y: int -> _: code-point {
  var position: int <- screen-cell-index screen, x, y
  return screen.data[position].data
}

# The colour of a cell.
fn screen-color-at screen: (addr screen), x: int, y: int -> _: int {
  var position: int <- screen-cell-index screen, x, y
  return screen.data[position].color
}

# The background of a cell.
fn screen-background-color-at screen: (addr screen), x: int, y: int -> _: int {
  var position: int <- screen-cell-index screen, x, y
  return screen.data[position].background-color
}

# Whether a cell is the second half of a wide glyph.
fn screen-cell-unused-at? screen: (addr screen), x: int, y: int -> _: boolean {
  var position: int <- screen-cell-index screen, x, y
  return screen.data[position].unused?
}

# `screen-code-point-at` by position.
fn screen-code-point-at-index screen: (addr screen), position: int -> _: code-point {
  return screen.data[position].data
}

# `screen-color-at` by position.
fn screen-color-at-index screen: (addr screen), position: int -> _: int {
  return screen.data[position].color
}

# `screen-background-color-at` by position.
fn screen-background-color-at-index screen: (addr screen), position: int -> _: int {
  return screen.data[position].background-color
}

# `screen-cell-unused-at?` by position.
fn screen-cell-unused-at-index? screen: (addr screen), position: int -> _: boolean {
  return screen.data[position].unused?
}

# Paints the glyph of each cell into the pixels, without its background.
fn convert-screen-cells-to-pixels screen: (addr screen) {
  var canvas: __canvas
  __canvas-over screen.pixels, screen.width, screen.height, &canvas
  var y: int <- copy 0
  {
    break-if y >= screen.height
    var x: int <- copy 0
    {
      break-if x >= screen.width
      var position: int <- screen-cell-index screen, x, y
      var cell: (addr screen-cell) <- copy &screen.data[position]
      var letter: int <- copy cell.data
      var cells: int <- __paint-glyph &canvas, letter, x, y, cell.color, __Transparent
      x <- add cells
      loop
    }
    y <- increment
    loop
  }
}

# Copies every pixel of a fake screen to the same place on any screen.
fn copy-pixels from: (addr screen), to: (addr screen) {
  var source: __canvas
  var target: __canvas
  __canvas-of from, &source
  __canvas-of to, &target
  var width: int <- __minimum source.width, target.width
  var y: int <- __minimum source.height, target.height
  {
    y <- decrement
    break-if y < 0
    var source-row: int <- __pixel-address &source, 0, y
    var target-row: int <- __pixel-address &target, 0, y
    __copy-bytes source-row, target-row, width
    loop
  }
}
