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
  var game: game
  set-up &game, "2 4 0 0  0 0 0 0  0 0 0 0  0 0 0 0"
  press &game, 'h'
  press &game, 'k'
  check-array-equal game.cells, "2 4 0 0  0 0 0 0  0 0 0 0  0 0 0 0", "board"
}

fn test-the-game-ends-when-no-neighbours-are-equal {
  var game: game
  set-up &game, "2 4 2 4  4 2 4 2  2 4 2 4  4 2 4 2"
  var screen: screen
  initialize-screen &screen, 24, 80
  draw &screen, &game
  check-screen-row &screen, 4, "     2       4       2       4", "first row of tiles"
  check-screen-row &screen, Status-row, "No move is left.", "stuck"
  set-tile &game, 15, 4
  draw &screen, &game
  check-screen-row &screen, Status-row, "Arrows or hjkl move.", "a pair"
}

fn set-up game: (addr game), tiles: (addr array byte) {
  parse-array-of-ints tiles, &game.cells
}

fn check-slide before: (addr array byte), after: (addr array byte), score: int {
  var game: game
  set-up &game, before
  slide-line &game, 0, 1
  check-array-equal game.cells, after, before
  check-ints-equal game.score, score, before
}
