# Explores the Mandelbrot set on a bare PC.
#
#   mu run -O --target pc examples/fractal/*.mu
#
# The arrows move, + and - zoom, and 0 goes back to the start.

const Left-arrow 0x80
const Down-arrow 0x81
const Up-arrow 0x82
const Right-arrow 0x83

const Pixels-per-move 128

fn main screen: (addr screen), keyboard: (addr keyboard) {
  var view: view
  reset &view
  {
    var key: byte <- draw-until-key screen, keyboard, &view
    {
      break-if key != 0
      key <- read-key keyboard
      loop
    }
    obey &view, key
    loop
  }
}

fn obey view: (addr view), key: byte {
  var distance: int <- copy view.pixel-size
  distance <- multiply Pixels-per-move
  {
    break-if key != Left-arrow
    subtract-from view.x, distance
  }
  {
    break-if key != Right-arrow
    add-to view.x, distance
  }
  {
    break-if key != Up-arrow
    subtract-from view.y, distance
  }
  {
    break-if key != Down-arrow
    add-to view.y, distance
  }
  {
    break-if key != '+'
    break-if view.pixel-size = 1
    shift-right view.pixel-size, 1
    increment view.zoom
  }
  {
    break-if key != '-'
    break-if view.zoom = 0
    shift-left view.pixel-size, 1
    decrement view.zoom
  }
  keep-near-set &view.x
  keep-near-set &view.y
  break-if key != '0'
  reset view
}
