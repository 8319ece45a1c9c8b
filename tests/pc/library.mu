# The library of a bare PC, on fake screens.

# Checks rows of pixels from the top left. A `/` ends a row, and a `#` is a pixel that is not black.
fn check-pixels screen: (addr screen), picture: (addr array byte), message: (addr array byte) {
  var actual: (stream byte 256)
  var x: int <- copy 0
  var y: int <- copy 0
  var size: int <- length picture
  var next: int <- copy 0
  {
    var letter: byte <- copy-byte picture[next]
    {
      break-if letter != '/'
      x <- copy -1
      y <- increment
    }
    {
      break-if letter = '/'
      var position: int <- pixel-index screen, x, y
      letter <- copy '.'
      break-if screen.pixels[position] = 0
      letter <- copy '#'
    }
    append-byte &actual, letter
    x <- increment
    next <- increment
    loop-if next < size
  }
  check-stream-equal &actual, picture, message
}

fn test-lines-round-away-from-their-start {
  var screen: screen
  initialize-screen &screen, 1, 1, 1/pixels
  draw-line &screen, 0, 0, 4, 1, 7
  check-pixels &screen, "##..../..###.", "rightward"
  clear-screen &screen
  draw-line &screen, 4, 1, 0, 0, 7
  check-pixels &screen, "###.../...##.", "leftward"
}

fn test-circles-are-thin-and-shapes-are-clipped {
  var screen: screen
  initialize-screen &screen, 1, 1, 1/pixels
  draw-circle &screen, 0, 0, 4, 7
  check-pixels &screen, "....#./....#./...#../..#.../##....", "a quarter"
  clear-screen &screen
  draw-rect &screen, 6, -9, 99, 1, 7
  check-pixels &screen, "......##/........", "no pixel wraps"
}

fn test-a-curve-bends-towards-its-control-point {
  var screen: screen
  initialize-screen &screen, 1, 1, 1/pixels
  draw-monotonic-bezier &screen, 0, 0, 4, 0, 4, 4, 7
  check-pixels &screen, "###../...#./....#/....#/....#", "a corner"
}

fn test-text-wraps-and-wide-glyphs-take-two-cells {
  var screen: screen
  initialize-screen &screen, 4, 3, 0/no-pixels
  var x: int, y: int <- draw-text-wrapping-right-then-down-over-full-screen &screen, "aநbc\nd", 0, 0, 3, 5
  check-screen-row &screen, 0, "aநb", "first row"
  check-screen-row-in-color &screen, 3, 1, "c ", "second row"
  check-background-color-in-screen-row &screen, 5, 2, "*   ", "third row"
  check-ints-equal x, 1, "column"
  check-ints-equal y, 2, "row"
}

fn test-a-glyph-becomes-pixels {
  var screen: screen
  initialize-screen &screen, 1, 1, 1/pixels
  draw-code-point &screen, '|', 0, 0, 7, 1
  convert-screen-cells-to-pixels &screen
  check-pixels &screen, "......../......../....#.../....#...", "the top of a bar"
}

fn test-colours {
  var red: int, green: int, blue: int <- color-rgb 6/brown
  check-ints-equal red, 170, "red"
  check-ints-equal green, 85, "green"
  check-ints-equal blue, 0, "blue"
  var color: int <- nearest-color-euclidean 250, 250, 10
  check-ints-equal color, 44, "yellow"
}

fn test-an-image-is-dithered-and-scaled {
  var text: (stream byte 64)
  write &text, "P2 # grey\n4 1 255\n128 128 128 128\n"
  var image: image
  initialize-image &image, &text
  var dithered: image
  dither-pgm-unordered-monochrome &image, &dithered
  var screen: screen
  initialize-screen &screen, 1, 1, 1/pixels
  render-pbm-image &screen, &dithered, 0, 0, 8, 1
  check-pixels &screen, "##..##../........", "half of it is white"
}

fn test-a-gap-buffer-is-edited-and-shows-the-matching-bracket {
  var gap: gap-buffer
  initialize-gap-buffer-with &gap, "(é b)\nxy"
  edit-gap-buffer &gap, 0x82/up
  edit-gap-buffer &gap, 8/backspace
  edit-gap-buffer &gap, '\t'
  var same?: boolean <- gap-buffer-equal? &gap, "(   b)\nxy"
  check same?, "text"
  edit-gap-buffer &gap, 1/control-a
  var empty?: boolean <- gap-buffer-empty? &gap
  check-not empty?, "the cursor is only at the start"
  var screen: screen
  initialize-screen &screen, 8, 2, 0/no-pixels
  render-gap-buffer &screen, &gap, 0, 0, 1/cursor, 3, 0
  check-background-color-in-screen-row &screen, 3, 0, "*       ", "cursor"
  check-screen-row-in-color &screen, 15, 0, "     )", "partner"
}

fn test-remainder-is-a-primitive-and-a-function {
  var n: int <- remainder -7, 4
  n <- remainder 2
  check-ints-equal n, -1, "both"
}

fn test-four-byte-characters-decode {
  var encoded: code-point-utf8 <- to-utf8 0x1f600
  var decoded: code-point <- to-code-point encoded
  var n: int <- copy decoded
  check-ints-equal n, 0x1f600, "there and back"
}

fn test-the-timer-ticks {
  var start: int <- timer-counter
  {
    var now: int <- timer-counter
    loop-if now = start
  }
}

fn test-more-than-the-memory-is-allocated-in-turn {
  var kept: (handle array byte)
  copy-array-object "kept", &kept
  var rounds: int <- copy 30
  {
    var junk: (handle array byte)
    populate &junk, 10000000
    rounds <- decrement
    loop-if rounds > 0
  }
  check-strings-equal kept, "kept", "after collections"
}
