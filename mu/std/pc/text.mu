# Text in one row or one column.
#
# Text is UTF-8, and a stream is consumed. Each function leaves the cursor after the text, and returns that place if it
# takes one to start from. A newline is a glyph like any other. `xmax` and `ymax` are ignored, as programs expect.

# Draws text along a row.
fn draw-text-rightward screen: (addr screen), text: (addr array byte), x: int, xmax: int, y: int, color: int, background: int -> _: int {
  var letters: __letters
  __letters-of-string text, &letters
  var end: int <- __draw-rightward screen, &letters, x, y, color, background
  return end
}

# The same for a stream.
fn draw-stream-rightward screen: (addr screen), in: (addr stream byte), x: int, xmax: int, y: int, color: int, background: int -> _: int {
  var letters: __letters
  __letters-of-stream in, &letters
  var end: int <- __draw-rightward screen, &letters, x, y, color, background
  return end
}

# `draw-text-rightward` with no `xmax`.
fn draw-text-rightward-over-full-screen screen: (addr screen), text: (addr array byte), x: int, y: int, color: int, background: int -> _: int {
  var end: int <- draw-text-rightward screen, text, x, 0, y, color, background
  return end
}

# `draw-text-rightward` from the cursor.
fn draw-text-rightward-from-cursor screen: (addr screen), text: (addr array byte), xmax: int, color: int, background: int {
  var x: int, y: int <- cursor-position screen
  draw-text-rightward screen, text, x, xmax, y, color, background
}

# The same with no `xmax`.
fn draw-text-rightward-from-cursor-over-full-screen screen: (addr screen), text: (addr array byte), color: int, background: int {
  draw-text-rightward-from-cursor screen, text, 0, color, background
}

# Draws what `write-float-decimal-approximate` writes along a row.
fn render-float-decimal screen: (addr screen), n: float, precision: int, x: int, y: int, color: int, background: int -> _: int {
  var digits: (stream byte 64)
  write-float-decimal-approximate &digits, n, precision
  var end: int <- draw-stream-rightward screen, &digits, x, 0, y, color, background
  return end
}

# Draws text down a column.
fn draw-text-downward screen: (addr screen), text: (addr array byte), x: int, y: int, ymax: int, color: int, background: int -> _: int {
  var letters: __letters
  __letters-of-string text, &letters
  var end-x: int, end-y: int <- __draw-downward screen, &letters, 0, __No-bottom, x, y, color, background
  return end-y
}

# The same for a stream.
fn draw-stream-downward screen: (addr screen), in: (addr stream byte), x: int, y: int, ymax: int, color: int, background: int -> _: int {
  var letters: __letters
  __letters-of-stream in, &letters
  var end-x: int, end-y: int <- __draw-downward screen, &letters, 0, __No-bottom, x, y, color, background
  return end-y
}

# `draw-text-downward` from the cursor.
fn draw-text-downward-from-cursor screen: (addr screen), text: (addr array byte), ymax: int, color: int, background: int {
  var x: int, y: int <- cursor-position screen
  draw-text-downward screen, text, x, y, ymax, color, background
}

const __No-bottom 0x7fffffff

fn __draw-rightward screen: (addr screen), letters: (addr __letters), x: int, y: int, color: int, background: int -> _: int {
  {
    var letter: code-point <- __next-letter letters
    break-if letter = __No-letter
    var cells: int <- draw-code-point screen, letter, x, y, color, background
    add-to x, cells
    loop
  }
  set-cursor-position screen, x, y
  return x
}

# On reaching `ymax` it goes on at `ymin`, far enough to the right for a wide glyph.
fn __draw-downward screen: (addr screen), letters: (addr __letters), ymin: int, ymax: int, x: int, y: int, color: int, background: int -> _: int, _: int {
  {
    var letter: code-point <- __next-letter letters
    break-if letter = __No-letter
    draw-code-point screen, letter, x, y, color, background
    increment y
    loop-if y < ymax
    add-to x, 2
    copy-to y, ymin
    loop
  }
  set-cursor-position screen, x, y
  return x, y
}
