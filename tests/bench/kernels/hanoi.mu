# Solves the Towers of Hanoi, and keeps count of the disks on each peg.

type game {
  heights: (handle array int)
  moves: int
}

fn main -> _: int {
  var game: game
  populate &game.heights, 3
  copy-to game.heights[0], 25
  move-tower &game, 25, 0, 2, 1
  print game.moves, " ", game.heights[2], "\n"
  return 0
}

fn move-tower self: (addr game), size: int, from: int, to: int, spare: int {
  break-if size = 0
  var rest: int <- copy size
  rest <- decrement
  move-tower self, rest, from, spare, to
  decrement self.heights[from]
  increment self.heights[to]
  increment self.moves
  move-tower self, rest, spare, to, from
}
