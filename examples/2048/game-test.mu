# Run these with `mu test examples/2048/*.mu`.

fn test-tiles-slide-and-each-joins-once {
  check-slide "0 0 0 2", "2 0 0 0", 0/score
  check-slide "2 0 4 0", "2 4 0 0", 0/score
  check-slide "2 2 2 0", "4 2 0 0", 4/score
  check-slide "2 2 2 2", "4 4 0 0", 8/score
  check-slide "2 2 4 0", "4 4 0 0", 4/score
  check-slide "4 2 0 2", "4 4 0 0", 4/score
}

fn test-a-blocked-move-adds-no-tile {
  var storage: game
  var game: (addr game) <- address storage
  set-up game, "2 4 0 0  0 0 0 0  0 0 0 0  0 0 0 0"
  press game, 'h'
  press game, 'k'
  var cells: (addr array int) <- lookup game.cells
  check-array-equal cells, "2 4 0 0  0 0 0 0  0 0 0 0  0 0 0 0", "board"
}

fn test-the-game-ends-when-no-neighbours-are-equal {
  var storage: game
  var game: (addr game) <- address storage
  set-up game, "2 4 2 4  4 2 4 2  2 4 2 4  4 2 4 2"
  var screen-storage: screen
  var screen: (addr screen) <- address screen-storage
  initialize-screen screen, 24, 80
  draw screen, game
  check-screen-row screen, 4, "     2       4       2       4", "first row of tiles"
  check-screen-row screen, Status-row, "No move is left.", "stuck"
  set-tile game, 15, 4
  draw screen, game
  check-screen-row screen, Status-row, "Arrows or hjkl move.", "a pair"
}

fn set-up game: (addr game), tiles: (addr array byte) {
  var cells: (addr handle array int) <- get game, cells
  parse-array-of-ints tiles, cells
}

fn check-slide before: (addr array byte), after: (addr array byte), score: int {
  var storage: game
  var game: (addr game) <- address storage
  set-up game, before
  slide-line game, 0, 1
  var cells: (addr array int) <- lookup game.cells
  check-array-equal cells, after, before
  check-ints-equal game.score, score, before
}
