# The rules. A move slides every tile as far as it goes, and two equal tiles that
# meet become one. After each move a new tile appears.

const Side 4
const Cell-count 16

type game {
  cells: (handle array int)  # row by row; 0 is an empty cell
  score: int
  random: int
}

fn start-game game: (addr game), seed: int {
  populate &game.cells, Cell-count
  copy-to game.score, 0
  copy-to game.random, seed
  add-tile game
  add-tile game
}

fn tile-at game: (addr game), position: int -> _: int {
  return game.cells[position]
}

fn set-tile game: (addr game), position: int, tile: int {
  copy-to game.cells[position], tile
}

# Tiles slide towards the edge that has the cell `corner`. The next cell on that edge is
# `across` further on, and the next one away from the edge is `step` further on.
fn move game: (addr game), corner: int, across: int, step: int {
  var moved?: boolean <- copy 0/false
  var line: int <- copy 0
  {
    var line-moved?: boolean <- slide-line game, corner, step
    moved? <- or line-moved?
    add-to corner, across
    line <- increment
    loop-if line < Side
  }
  break-unless moved?
  add-tile game
}

# Returns whether any tile moved.
fn slide-line game: (addr game), edge: int, step: int -> _: boolean {
  var moved?: boolean <- copy 0/false
  var target: int <- copy edge  # the first cell that can still take a tile
  var source: int <- copy edge
  var left: int <- copy Side
  $tiles: {
    left <- decrement
    break-if left = 0
    source <- add step
    var tile: int <- tile-at game, source
    loop-if tile = 0
    set-tile game, source, 0
    var resting: int <- tile-at game, target
    {
      break-if resting != tile
      tile <- add resting
      set-tile game, target, tile
      add-to game.score, tile
      target <- add step
      moved? <- copy 1/true
      loop $tiles
    }
    {
      break-if resting = 0
      target <- add step
    }
    set-tile game, target, tile
    loop-if target = source
    moved? <- copy 1/true
    loop
  }
  return moved?
}

# Puts a 2, or one time in ten a 4, in an empty cell. There must be one.
fn add-tile game: (addr game) {
  var position: int <- random-below game, Cell-count
  var tile: int <- tile-at game, position
  loop-if tile != 0
  set-tile game, position, 2
  var chance: int <- random-below game, 10
  break-if chance != 0
  set-tile game, position, 4
}

# A linear congruential generator, whose low bits are too regular to use.
fn random-below game: (addr game), limit: int -> _: int {
  var n: int <- copy game.random
  n <- multiply 1664525
  n <- add 1013904223
  copy-to game.random, n
  n <- shift-right 16
  n <- remainder limit
  return n
}

# A move is possible if a cell is empty, or equals the one above it or to its left.
fn can-move? game: (addr game) -> _: boolean {
  var position: int <- copy 0
  $search: {
    {
      break-if position < Cell-count
      return 0/false
    }
    var tile: int <- tile-at game, position
    break-if tile = 0
    {
      var above: int <- copy position
      above <- subtract Side
      break-if above < 0
      var neighbour: int <- tile-at game, above
      break-if neighbour = tile, $search
    }
    {
      var column: int <- copy position
      column <- remainder Side
      break-if column = 0
      var before: int <- copy position
      before <- decrement
      var neighbour: int <- tile-at game, before
      break-if neighbour = tile, $search
    }
    position <- increment
    loop
  }
  return 1/true
}
