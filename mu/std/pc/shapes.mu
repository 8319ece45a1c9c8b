# Shapes, in pixels.

# Fills the pixels up to, but not including, `xmax` and `ymax`.
fn draw-rect screen: (addr screen), xmin: int, ymin: int, xmax: int, ymax: int, color: int {
  var canvas: __canvas
  __canvas-of screen, &canvas
  __fill &canvas, xmin, ymin, xmax, ymax, color
}

# `draw-rect` by its size.
fn draw-rect2 screen: (addr screen), x: int, y: int, width: int, height: int, color: int {
  add-to width, x
  add-to height, y
  draw-rect screen, x, y, width, height, color
}

# Draws from `x0` up to, but not including, `x1`.
fn draw-horizontal-line screen: (addr screen), y: int, x0: int, x1: int, color: int {
  var below: int <- copy y
  below <- increment
  draw-rect screen, x0, y, x1, below, color
}

# Draws from `y0` up to, but not including, `y1`.
fn draw-vertical-line screen: (addr screen), x: int, y0: int, y1: int, color: int {
  var beside: int <- copy x
  beside <- increment
  draw-rect screen, x, y0, beside, y1, color
}

# `draw-horizontal-line` on the real screen. Mind where `y` is.
fn draw-horizontal-line-on-real-screen x0: int, x1: int, y: int, color: int {
  draw-horizontal-line 0/screen, y, x0, x1, color
}

# `draw-vertical-line` on the real screen.
fn draw-vertical-line-on-real-screen x: int, y0: int, y1: int, color: int {
  draw-vertical-line 0/screen, x, y0, y1, color
}

# Draws four such lines, so the corner at `x1`, `y1` is missing.
fn draw-box-on-real-screen x0: int, y0: int, x1: int, y1: int, color: int {
  draw-horizontal-line 0/screen, y0, x0, x1, color
  draw-horizontal-line 0/screen, y1, x0, x1, color
  draw-vertical-line 0/screen, x0, y0, y1, color
  draw-vertical-line 0/screen, x1, y0, y1, color
}

# Draws a line with both its ends.
fn draw-line screen: (addr screen), x0: int, y0: int, x1: int, y1: int, color: int {
  var canvas: __canvas
  __canvas-of screen, &canvas
  var x-step: int, width: int <- __direction x0, x1
  var y-step: int, height: int <- __direction y0, y1
  var steps: int <- __maximum width, height
  # How far each coordinate has come towards its next pixel, out of `steps`. Starting at a half makes it round.
  var x-progress: int <- copy steps
  x-progress <- shift-right 1
  var y-progress: int <- copy x-progress
  var left: int <- copy steps
  {
    __plot &canvas, x0, y0, color
    break-if left <= 0
    left <- decrement
    x-progress <- add width
    {
      break-if x-progress u< steps
      x-progress <- subtract steps
      add-to x0, x-step
    }
    y-progress <- add height
    loop-if y-progress u< steps
    y-progress <- subtract steps
    add-to y0, y-step
    loop
  }
}

# Draws the outline of a circle.
fn draw-circle screen: (addr screen), x: int, y: int, radius: int, color: int {
  var canvas: __canvas
  __canvas-of screen, &canvas
  # One eighth has the offsets (across, up) with across >= up. `slack` is radius² - up² - (across² - across),
  # which is positive while `across` is the nearest to the circle.
  var across: int <- copy radius
  var up: int <- copy 0
  var slack: int <- copy radius
  rows: {
    __plot-reflections &canvas, x, y, across, up, color
    __plot-reflections &canvas, x, y, up, across, color
    slack <- subtract up
    up <- increment
    slack <- subtract up
    {
      break-if slack > 0
      across <- decrement
      slack <- add across
      slack <- add across
      loop-if across >= up, rows
      return
    }
    # A pixel on the diagonal would only thicken the line here.
    loop-if across > up
  }
}

# Draws circles of every radius up to `radius`, the last in `border`. Some pixels between them stay as they are.
fn draw-disc screen: (addr screen), x: int, y: int, radius: int, color: int, border: int {
  var ring: int <- copy 0
  {
    break-if ring >= radius
    draw-circle screen, x, y, ring, color
    ring <- increment
    loop
  }
  draw-circle screen, x, y, radius, border
}

# The sign of the way from one coordinate to another, and its length.
fn __direction from: int, to: int -> _: int, _: int {
  subtract-from to, from
  var sign: int <- sgn to
  var distance: int <- abs to
  return sign, distance
}

fn __plot-reflections canvas: (addr __canvas), x: int, y: int, across: int, up: int, color: int {
  var left: int <- copy x
  left <- subtract across
  var top: int <- copy y
  top <- subtract up
  add-to x, across
  add-to y, up
  __plot canvas, left, top, color
  __plot canvas, x, top, color
  __plot canvas, left, y, color
  __plot canvas, x, y, color
}
