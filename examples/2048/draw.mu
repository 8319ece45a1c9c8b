# Drawing. It takes a screen, so that tests can look at a fake one.

const Tile-width 8
const Tile-height 3
const Board-top 3
const Status-row 16

fn draw screen: (addr screen), game: (addr game) {
  move-cursor screen, 1, 1
  start-bold screen
  print-string screen, "2048"
  reset-formatting screen
  print-string screen, "               score"
  print-int32-decimal-right-justified screen, game.score, 8
  var position: int <- copy 0
  {
    var tile: int <- tile-at game, position
    draw-tile screen, position, tile
    position <- increment
    loop-if position < Cell-count
  }
  reset-formatting screen
  move-cursor screen, Status-row, 1
  {
    var can-move?: boolean <- can-move? game
    break-unless can-move?
    print-string screen, "Arrows or hjkl move.  n: new game  q: quit"
    return
  }
  print-string screen, "No move is left.      n: new game  q: quit"
}

fn draw-tile screen: (addr screen), position: int, tile: int {
  var row: int, column: int <- integer-divide position, Side
  row <- multiply Tile-height
  row <- add Board-top
  column <- multiply Tile-width
  column <- increment
  var color: int <- tile-color tile
  start-color screen, 16/black, color
  var line: int <- copy 0
  {
    move-cursor screen, row, column
    print-string screen, "        "
    row <- increment
    line <- increment
    loop-if line < Tile-height
  }
  break-if tile = 0
  row <- subtract 2
  move-cursor screen, row, column
  print-int32-decimal-right-justified screen, tile, 6
}

# One of xterm's colours for each power of two: grey, cream to red, then yellow to blue.
fn tile-color tile: int -> _: int {
  var colors: (addr array byte) <- copy "\xf8\xe6\xdf\xd7\xd1\xcb\xc4\xe4\xe2\xdc\x9a\x52\x31\x33\x2d\x27\x21\x63"
  var power: int <- copy 0
  {
    shift-right tile, 1
    break-if tile = 0
    power <- increment
    loop
  }
  return colors[power]
}
