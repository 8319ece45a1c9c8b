# Screens.
#
# `0/screen` is the real one: 1024 by 768 pixels, or 128 by 48 cells of 8 by 16. Both count from 0 at the top left, with x
# first. A colour is one byte, and what falls outside is dropped. Any other screen is fake, for tests: it keeps its cells
# and its pixels apart, so text changes only the first and graphics only the second.

# A fake screen. Its size is in cells, and both arrays go row by row.
type screen {
  width: int
  height: int
  data: (handle array screen-cell)
  cursor-x: int
  cursor-y: int
  pixels: (handle array byte)
}

# The cell after a wide glyph is `unused?`.
type screen-cell {
  data: code-point
  color: int
  background-color: int
  unused?: boolean
}

# Makes a fake screen, with pixels only if it is asked to.
fn initialize-screen screen: (addr screen), width: int, height: int, pixel-graphics?: boolean {
  var count: int <- __total-size width, height
  clear-object screen
  copy-to screen.width, width
  copy-to screen.height, height
  populate &screen.data, count
  break-unless pixel-graphics?
  count <- __total-size count, __Cell-pixels
  populate &screen.pixels, count
}

# The width and the height, in cells.
fn screen-size screen: (addr screen) -> _: int, _: int {
  {
    break-if screen = 0
    return screen.width, screen.height
  }
  return __Screen-columns, __Screen-rows
}

# Draws a glyph in a cell, and returns how many cells it takes. The cursor stays.
fn draw-code-point screen: (addr screen), letter: code-point, x: int, y: int, color: int, background: int -> _: int {
  {
    break-if screen = 0
    var cells: int <- __store-cell screen, letter, x, y, color, background
    return cells
  }
  var cells: int <- draw-code-point-on-real-screen letter, x, y, color, background
  return cells
}

# Like `draw-code-point`, but on the real screen it leaves the background as it is.
fn overlay-code-point screen: (addr screen), letter: code-point, x: int, y: int, color: int, background: int -> _: int {
  {
    break-if screen = 0
    var cells: int <- __store-cell screen, letter, x, y, color, background
    return cells
  }
  var cells: int <- overlay-code-point-on-real-screen letter, x, y, color, background
  return cells
}

# Sets a pixel. On a fake screen that has none, this and every shape is a run-time error.
fn pixel screen: (addr screen), x: int, y: int, color: int {
  {
    break-if screen != 0
    var machine: (addr __machine) <- __machine
    __plot &machine.screen, x, y, color
    return
  }
  var canvas: __canvas
  __canvas-of screen, &canvas
  __plot &canvas, x, y, color
}

# Makes all of a screen black. The cursor of a fake one goes to the top left, and that of the real one stays.
fn clear-screen screen: (addr screen) {
  {
    break-if screen != 0
    clear-real-screen
    return
  }
  var cells: (addr array screen-cell) <- copy screen.data
  var bytes: (addr array byte) <- copy cells
  __clear-bytes bytes
  __clear-bytes screen.pixels
  set-cursor-position screen, 0, 0
}

# Fills the cells up to, but not including, `xmax` and `ymax`. The cursor of a fake screen goes to the top left.
fn clear-rect screen: (addr screen), xmin: int, ymin: int, xmax: int, ymax: int, background: int {
  {
    break-if screen != 0
    clear-rect-on-real-screen xmin, ymin, xmax, ymax, background
    return
  }
  var end: int <- __minimum xmax, screen.width
  var bottom: int <- __minimum ymax, screen.height
  var y: int <- __maximum ymin, 0
  {
    break-if y >= bottom
    var x: int <- __maximum xmin, 0
    {
      break-if x >= end
      __store-cell screen, ' ', x, y, 0, background
      x <- increment
      loop
    }
    y <- increment
    loop
  }
  set-cursor-position screen, 0, 0
}

# `draw-code-point` on the real screen.
fn draw-code-point-on-real-screen letter: code-point, x: int, y: int, color: int, background: int -> _: int {
  var machine: (addr __machine) <- __machine
  var number: int <- copy letter
  and-with background, 0xff
  var cells: int <- __paint-glyph &machine.screen, number, x, y, color, background
  return cells
}

# `overlay-code-point` on the real screen.
fn overlay-code-point-on-real-screen letter: code-point, x: int, y: int, color: int, background: int -> _: int {
  var machine: (addr __machine) <- __machine
  var number: int <- copy letter
  var cells: int <- __paint-glyph &machine.screen, number, x, y, color, __Transparent
  return cells
}

# `pixel` on the real screen.
fn pixel-on-real-screen x: int, y: int, color: int {
  var machine: (addr __machine) <- __machine
  __plot &machine.screen, x, y, color
}

# `clear-screen` on the real screen.
fn clear-real-screen {
  var machine: (addr __machine) <- __machine
  var size: int <- copy machine.screen.pitch
  size <- multiply __Screen-height
  __zero-out machine.screen.start, size
}

# `clear-rect` on the real screen.
fn clear-rect-on-real-screen xmin: int, ymin: int, xmax: int, ymax: int, background: int {
  var machine: (addr __machine) <- __machine
  var left: int <- __cells-to-pixels xmin, __Screen-columns, __Cell-width
  var top: int <- __cells-to-pixels ymin, __Screen-rows, __Cell-height
  var right: int <- __cells-to-pixels xmax, __Screen-columns, __Cell-width
  var bottom: int <- __cells-to-pixels ymax, __Screen-rows, __Cell-height
  __fill &machine.screen, left, top, right, bottom, background
}

const __Screen-width 1024
const __Screen-height 768
const __Screen-columns 128
const __Screen-rows 48
const __Cell-pixels 128

fn __cells-to-pixels position: int, limit: int, size: int -> _: int {
  var pixels: int <- __clamp position, 0, limit
  pixels <- multiply size
  return pixels
}

fn __clear-bytes bytes: (addr array byte) {
  var start: int, size: int <- __text-of-string bytes
  __zero-out start, size
}

# A glyph that does not fit whole is dropped.
fn __store-cell screen: (addr screen), letter: code-point, x: int, y: int, color: int, background: int -> _: int {
  var cells: int <- copy 1
  var wide?: boolean <- wide-code-point? letter
  cells <- add wide?
  {
    break-if x u>= screen.width
    break-if y u>= screen.height
    var end: int <- copy x
    end <- add cells
    break-if end > screen.width
    var position: int <- screen-cell-index screen, x, y
    var cell: (addr screen-cell) <- copy &screen.data[position]
    copy-to cell.data, letter
    copy-to cell.color, color
    copy-to cell.background-color, background
    copy-to cell.unused?, 0/false
    break-unless wide?
    position <- increment
    copy-to screen.data[position].unused?, 1/true
  }
  return cells
}
