# The game 2048, in a terminal.
#
#   mu run examples/2048/*.mu [-- SEED]
#
# The same seed and the same keys give the same game.

fn main args: (addr array addr array byte) -> _: int {
  var seed: int <- ntime
  var count: int <- length args
  $arguments: {
    break-if count < 2
    var valid?: boolean <- copy 0/false
    seed, valid? <- parse-int args[1]
    {
      break-unless valid?
      break-if count > 2
      break-if seed > 0, $arguments
    }
    eprint "usage: 2048 [SEED], where SEED is a positive number\n"
    return 2
  }
  var game: game
  start-game &game, seed
  enable-keyboard-immediate-mode
  enable-screen-grid-mode
  play &game
  enable-screen-type-mode
  enable-keyboard-type-mode
  print "score: ", game.score, "\n"
  return 0
}

# One read may bring several keys, or part of one, so this goes byte by byte.
fn play game: (addr game) {
  var previous: int <- copy 0
  $reads: {
    draw 0/screen, game
    var input: code-point-utf8 <- read-key-from-real-keyboard
    break-if input = 0/end-of-input
    {
      var letter: int <- copy input
      letter <- and 0xff
      break-if letter = 'q', $reads
      var key: int <- arrow-as-letter previous, letter
      press game, key
      previous <- copy letter
      input <- shift-right 8
      loop-if input != 0
    }
    loop
  }
}

# An arrow key sends escape, `[`, and a letter from `A` to `D`.
fn arrow-as-letter previous: int, letter: int -> _: int {
  {
    break-if previous != '['
    break-if letter < 'A'
    break-if letter > 'D'
    subtract-from letter, 'A'
    var keys: (addr array byte) <- copy "kjlh"
    return keys[letter]
  }
  return letter
}

fn press game: (addr game), key: int {
  {
    break-if key != 'h'
    move game, 0/top-left, Side, 1
  }
  {
    break-if key != 'l'
    move game, 3/top-right, Side, -1
  }
  {
    break-if key != 'k'
    move game, 0/top-left, 1, Side
  }
  {
    break-if key != 'j'
    move game, 12/bottom-left, 1, -4
  }
  {
    break-if key != 'n'
    start-game game, game.random
  }
}
