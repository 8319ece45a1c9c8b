# Text that wraps in a box.
#
# These draw as the functions for one row do, but go on in the next row on reaching `xmax`, or in the next column on
# reaching `ymax`. Going right, nothing stops at `ymax`, and going down nothing stops at `xmax`.
#
# A name that ends in `-over-full-screen` has the whole screen as its box. One with `-from-cursor` starts at the cursor, or
# on the next row or column if that is in the box's last.

# Draws one character, and returns where the next goes. A newline draws a space, and ends the row. The cursor stays.
fn render-code-point screen: (addr screen), letter: code-point, xmin: int, ymin: int, xmax: int, ymax: int, x: int, y: int, color: int, background: int -> _: int, _: int {
  {
    break-if letter = '\n'
    var cells: int <- draw-code-point screen, letter, x, y, color, background
    add-to x, cells
    break-if x >= xmax
    return x, y
  }
  {
    break-if letter != '\n'
    draw-code-point screen, ' ', x, y, color, background
  }
  increment y
  return xmin, y
}

# Draws text row by row. A combining mark goes over the character before it.
fn draw-text-wrapping-right-then-down screen: (addr screen), text: (addr array byte), xmin: int, ymin: int, xmax: int, ymax: int, x: int, y: int, color: int, background: int -> _: int, _: int {
  var letters: __letters
  __letters-of-string text, &letters
  var end-x: int, end-y: int <- __draw-wrapping screen, &letters, xmin, xmax, x, y, color, background
  return end-x, end-y
}

# The same over the whole screen.
fn draw-text-wrapping-right-then-down-over-full-screen screen: (addr screen), text: (addr array byte), x: int, y: int, color: int, background: int -> _: int, _: int {
  var width: int, height: int <- screen-size screen
  var end-x: int, end-y: int <- draw-text-wrapping-right-then-down screen, text, 0, 0, width, height, x, y, color, background
  return end-x, end-y
}

# The same from the cursor.
fn draw-text-wrapping-right-then-down-from-cursor screen: (addr screen), text: (addr array byte), xmin: int, ymin: int, xmax: int, ymax: int, color: int, background: int {
  var x: int, y: int <- __start-in-row screen, xmin, xmax
  draw-text-wrapping-right-then-down screen, text, xmin, ymin, xmax, ymax, x, y, color, background
}

# The same from the cursor, over the whole screen.
fn draw-text-wrapping-right-then-down-from-cursor-over-full-screen screen: (addr screen), text: (addr array byte), color: int, background: int {
  var width: int, height: int <- screen-size screen
  draw-text-wrapping-right-then-down-from-cursor screen, text, 0, 0, width, height, color, background
}

# Draws a stream row by row.
fn draw-stream-wrapping-right-then-down screen: (addr screen), in: (addr stream byte), xmin: int, ymin: int, xmax: int, ymax: int, x: int, y: int, color: int, background: int -> _: int, _: int {
  var letters: __letters
  __letters-of-stream in, &letters
  var end-x: int, end-y: int <- __draw-wrapping screen, &letters, xmin, xmax, x, y, color, background
  return end-x, end-y
}

# The same from the cursor.
fn draw-stream-wrapping-right-then-down-from-cursor screen: (addr screen), in: (addr stream byte), xmin: int, ymin: int, xmax: int, ymax: int, color: int, background: int {
  var x: int, y: int <- __start-in-row screen, xmin, xmax
  draw-stream-wrapping-right-then-down screen, in, xmin, ymin, xmax, ymax, x, y, color, background
}

# The same from the cursor, over the whole screen.
fn draw-stream-wrapping-right-then-down-from-cursor-over-full-screen screen: (addr screen), in: (addr stream byte), color: int, background: int {
  var width: int, height: int <- screen-size screen
  draw-stream-wrapping-right-then-down-from-cursor screen, in, 0, 0, width, height, color, background
}

# Draws what `write-int32-decimal` writes.
fn draw-int32-decimal-wrapping-right-then-down screen: (addr screen), n: int, xmin: int, ymin: int, xmax: int, ymax: int, x: int, y: int, color: int, background: int -> _: int, _: int {
  var digits: (stream byte __Digits-size)
  write-int32-decimal &digits, n
  var end-x: int, end-y: int <- draw-stream-wrapping-right-then-down screen, &digits, xmin, ymin, xmax, ymax, x, y, color, background
  return end-x, end-y
}

# The same over the whole screen.
fn draw-int32-decimal-wrapping-right-then-down-over-full-screen screen: (addr screen), n: int, x: int, y: int, color: int, background: int -> _: int, _: int {
  var width: int, height: int <- screen-size screen
  var end-x: int, end-y: int <- draw-int32-decimal-wrapping-right-then-down screen, n, 0, 0, width, height, x, y, color, background
  return end-x, end-y
}

# The same from the cursor.
fn draw-int32-decimal-wrapping-right-then-down-from-cursor screen: (addr screen), n: int, xmin: int, ymin: int, xmax: int, ymax: int, color: int, background: int {
  var x: int, y: int <- __start-in-row screen, xmin, xmax
  draw-int32-decimal-wrapping-right-then-down screen, n, xmin, ymin, xmax, ymax, x, y, color, background
}

# The same from the cursor, over the whole screen.
fn draw-int32-decimal-wrapping-right-then-down-from-cursor-over-full-screen screen: (addr screen), n: int, color: int, background: int {
  var width: int, height: int <- screen-size screen
  draw-int32-decimal-wrapping-right-then-down-from-cursor screen, n, 0, 0, width, height, color, background
}

# Draws what `write-int32-hex` writes.
fn draw-int32-hex-wrapping-right-then-down screen: (addr screen), n: int, xmin: int, ymin: int, xmax: int, ymax: int, x: int, y: int, color: int, background: int -> _: int, _: int {
  var digits: (stream byte __Digits-size)
  write-int32-hex &digits, n
  var end-x: int, end-y: int <- draw-stream-wrapping-right-then-down screen, &digits, xmin, ymin, xmax, ymax, x, y, color, background
  return end-x, end-y
}

# The same over the whole screen.
fn draw-int32-hex-wrapping-right-then-down-over-full-screen screen: (addr screen), n: int, x: int, y: int, color: int, background: int -> _: int, _: int {
  var width: int, height: int <- screen-size screen
  var end-x: int, end-y: int <- draw-int32-hex-wrapping-right-then-down screen, n, 0, 0, width, height, x, y, color, background
  return end-x, end-y
}

# The same from the cursor.
fn draw-int32-hex-wrapping-right-then-down-from-cursor screen: (addr screen), n: int, xmin: int, ymin: int, xmax: int, ymax: int, color: int, background: int {
  var x: int, y: int <- __start-in-row screen, xmin, xmax
  draw-int32-hex-wrapping-right-then-down screen, n, xmin, ymin, xmax, ymax, x, y, color, background
}

# The same from the cursor, over the whole screen.
fn draw-int32-hex-wrapping-right-then-down-from-cursor-over-full-screen screen: (addr screen), n: int, color: int, background: int {
  var width: int, height: int <- screen-size screen
  draw-int32-hex-wrapping-right-then-down-from-cursor screen, n, 0, 0, width, height, color, background
}

# Draws text in columns that are two cells apart.
fn draw-text-wrapping-down-then-right screen: (addr screen), text: (addr array byte), xmin: int, ymin: int, xmax: int, ymax: int, x: int, y: int, color: int, background: int -> _: int, _: int {
  var letters: __letters
  __letters-of-string text, &letters
  var end-x: int, end-y: int <- __draw-downward screen, &letters, ymin, ymax, x, y, color, background
  return end-x, end-y
}

# The same over the whole screen.
fn draw-text-wrapping-down-then-right-over-full-screen screen: (addr screen), text: (addr array byte), x: int, y: int, color: int, background: int -> _: int, _: int {
  var width: int, height: int <- screen-size screen
  var end-x: int, end-y: int <- draw-text-wrapping-down-then-right screen, text, 0, 0, width, height, x, y, color, background
  return end-x, end-y
}

# The same from the cursor.
fn draw-text-wrapping-down-then-right-from-cursor screen: (addr screen), text: (addr array byte), xmin: int, ymin: int, xmax: int, ymax: int, color: int, background: int {
  var x: int, y: int <- __start-in-column screen, ymin, ymax
  draw-text-wrapping-down-then-right screen, text, xmin, ymin, xmax, ymax, x, y, color, background
}

# The same from the cursor, over the whole screen.
fn draw-text-wrapping-down-then-right-from-cursor-over-full-screen screen: (addr screen), text: (addr array byte), color: int, background: int {
  var width: int, height: int <- screen-size screen
  draw-text-wrapping-down-then-right-from-cursor screen, text, 0, 0, width, height, color, background
}

# Draws a stream in such columns.
fn draw-stream-wrapping-down-then-right screen: (addr screen), in: (addr stream byte), xmin: int, ymin: int, xmax: int, ymax: int, x: int, y: int, color: int, background: int -> _: int, _: int {
  var letters: __letters
  __letters-of-stream in, &letters
  var end-x: int, end-y: int <- __draw-downward screen, &letters, ymin, ymax, x, y, color, background
  return end-x, end-y
}

fn __start-in-row screen: (addr screen), xmin: int, xmax: int -> _: int, _: int {
  var x: int, y: int <- cursor-position screen
  decrement xmax
  {
    break-if x < xmax
    x <- copy xmin
    y <- increment
  }
  return x, y
}

fn __start-in-column screen: (addr screen), ymin: int, ymax: int -> _: int, _: int {
  var x: int, y: int <- cursor-position screen
  decrement ymax
  {
    break-if y < ymax
    x <- increment
    y <- copy ymin
  }
  return x, y
}

fn __draw-wrapping screen: (addr screen), letters: (addr __letters), xmin: int, xmax: int, left: int, top: int, color: int, background: int -> _: int, _: int {
  var x: int <- copy left
  var y: int <- copy top
  {
    var letter: code-point <- __next-letter letters
    break-if letter = __No-letter
    copy-to left, x
    copy-to top, y
    x, y <- render-code-point screen, letter, xmin, 0, xmax, 0, x, y, color, background
    loop-if letter = '\n'
    var after: int <- copy letters.next
    letter <- __next-letter letters
    # A zero where a mark could be is left out.
    loop-if letter = 0
    var mark?: boolean <- combining-code-point? letter
    {
      break-unless mark?
      overlay-code-point screen, letter, left, top, color, background
    }
    loop-if mark?
    copy-to letters.next, after
    loop
  }
  set-cursor-position screen, x, y
  return x, y
}
