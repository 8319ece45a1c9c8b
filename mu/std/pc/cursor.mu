# The cursor.
#
# It is where the `-from-cursor` functions go on drawing. Nothing shows it but `draw-cursor`.

# The cursor's column and row.
fn cursor-position screen: (addr screen) -> _: int, _: int {
  {
    break-if screen = 0
    return screen.cursor-x, screen.cursor-y
  }
  var machine: (addr __machine) <- __machine
  return machine.cursor-x, machine.cursor-y
}

# Moves the cursor. A fake screen ignores a place outside it, except just past the end of a row.
fn set-cursor-position screen: (addr screen), x: int, y: int {
  {
    break-if screen != 0
    var machine: (addr __machine) <- __machine
    copy-to machine.cursor-x, x
    copy-to machine.cursor-y, y
    return
  }
  break-if x u> screen.width
  break-if y u>= screen.height
  copy-to screen.cursor-x, x
  copy-to screen.cursor-y, y
}

# Moves one cell, unless the cursor is at that edge or beyond it.
fn move-cursor-left screen: (addr screen) {
  var x: int, y: int <- cursor-position screen
  break-if x <= 0
  x <- decrement
  set-cursor-position screen, x, y
}

# Likewise.
fn move-cursor-right screen: (addr screen) {
  var x: int, y: int <- cursor-position screen
  var width: int, height: int <- screen-size screen
  x <- increment
  break-if x >= width
  set-cursor-position screen, x, y
}

# Likewise.
fn move-cursor-up screen: (addr screen) {
  var x: int, y: int <- cursor-position screen
  break-if y <= 0
  y <- decrement
  set-cursor-position screen, x, y
}

# Likewise.
fn move-cursor-down screen: (addr screen) {
  var x: int, y: int <- cursor-position screen
  var width: int, height: int <- screen-size screen
  y <- increment
  break-if y >= height
  set-cursor-position screen, x, y
}

# Moves to the start of the next row. On the last row it does nothing.
fn move-cursor-to-left-margin-of-next-line screen: (addr screen) {
  var x: int, y: int <- cursor-position screen
  var width: int, height: int <- screen-size screen
  y <- increment
  break-if y >= height
  set-cursor-position screen, 0, y
}

# Moves one cell right, or on reaching `xmax` to `xmin` in the next row.
fn move-cursor-rightward-and-downward screen: (addr screen), xmin: int, xmax: int {
  var x: int, y: int <- cursor-position screen
  x <- increment
  {
    break-if x < xmax
    x <- copy xmin
    y <- increment
  }
  set-cursor-position screen, x, y
}

# Draws a glyph at the cursor, black on grey. Nothing erases it.
fn draw-cursor screen: (addr screen), letter: code-point {
  __draw-at-cursor screen, letter, 0/black, 7/grey
}

# Draws a glyph at the cursor, and moves past it, to the next row if need be.
fn draw-code-point-at-cursor-over-full-screen screen: (addr screen), letter: code-point, color: int, background: int {
  var cells: int <- __draw-at-cursor screen, letter, color, background
  var width: int, height: int <- screen-size screen
  {
    move-cursor-rightward-and-downward screen, 0, width
    cells <- decrement
    loop-if cells > 0
  }
}

# `cursor-position` on the real screen.
fn cursor-position-on-real-screen -> _: int, _: int {
  var x: int, y: int <- cursor-position 0/screen
  return x, y
}

# `set-cursor-position` on the real screen.
fn set-cursor-position-on-real-screen x: int, y: int {
  set-cursor-position 0/screen, x, y
}

# `draw-cursor` on the real screen.
fn draw-cursor-on-real-screen letter: code-point {
  draw-cursor 0/screen, letter
}

fn __draw-at-cursor screen: (addr screen), letter: code-point, color: int, background: int -> _: int {
  var x: int, y: int <- cursor-position screen
  var cells: int <- draw-code-point screen, letter, x, y, color, background
  return cells
}
