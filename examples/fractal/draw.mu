# Draws a view, first in large blocks and then in ever smaller ones.

const Width 1024
const Height 752  # the last row of text is the caption
const Caption-row 47
const Largest-block 16

const Least-steps 64
const Steps-per-zoom 24

const Black 0
const White 15
const Dark-hues 104
const Bright-hues 32
const Hue-count 24

# Returns the key that has cut it short, or 0.
fn draw-until-key screen: (addr screen), keyboard: (addr keyboard), view: (addr view) -> _: byte {
  draw-caption screen, view
  var size: int <- copy Largest-block
  {
    var top: int <- copy 0
    {
      var key: byte <- read-key keyboard
      {
        break-if key = 0
        return key
      }
      draw-row screen, view, top, size
      top <- add size
      loop-if top < Height
    }
    size <- shift-right 2
    loop-if size > 0
  }
  return 0
}

fn draw-row screen: (addr screen), view: (addr view), top: int, size: int {
  var most: int <- copy view.zoom
  most <- multiply Steps-per-zoom
  most <- add Least-steps
  var y: int <- coordinate top, Height, view.y, view.pixel-size
  var left: int <- copy 0
  {
    var x: int <- coordinate left, Width, view.x, view.pixel-size
    var steps: int <- escape-time x, y, most
    var color: int <- color-for steps, most
    draw-rect2 screen, left, top, size, size, color
    left <- add size
    loop-if left < Width
  }
}

fn coordinate pixel: int, pixels: int, middle: int, pixel-size: int -> _: int {
  shift-right pixels, 1
  var offset: int <- copy pixel
  offset <- subtract pixels
  offset <- multiply pixel-size
  offset <- add middle
  return offset
}

# Far from the set the hues are dark.
fn color-for steps: int, most: int -> _: int {
  {
    break-if steps < most
    return Black
  }
  var color: int <- copy steps
  color <- remainder Hue-count
  {
    break-if steps >= 6
    color <- add Dark-hues
    return color
  }
  color <- add Bright-hues
  return color
}

fn draw-caption screen: (addr screen), view: (addr view) {
  var factor: int <- shift-left-by 1, view.zoom
  var text: (stream byte 128)
  print-to &text, " Mu on a bare PC    arrows move    + and - zoom    0 starts again    ×", factor
  var width: int, height: int <- screen-size screen
  clear-rect screen, 0, Caption-row, width, height, Black
  draw-stream-rightward screen, &text, 0, width, Caption-row, White, Black
}
