# Glyphs. The font has the code points below U+1100, each 16 pixels high and one or two cells wide.

# Whether a code point takes two cells.
fn wide-code-point? letter: code-point -> _: boolean {
  var has?: boolean <- __has-trait? letter, __Wide
  return has?
}

# Whether a code point is a mark that is drawn over the one before it.
fn combining-code-point? letter: code-point -> _: boolean {
  var has?: boolean <- __has-trait? letter, __Combining
  return has?
}

# Draws only the set bits of a glyph on an array of pixels, which is `width` by `height` cells. Returns the cells taken.
fn draw-code-point-on-screen-array pixels: (addr array byte), letter: code-point, x: int, y: int, color: int, background: int, width: int, height: int -> _: int {
  var canvas: __canvas
  __canvas-over pixels, width, height, &canvas
  var number: int <- copy letter
  var cells: int <- __paint-glyph &canvas, number, x, y, color, __Transparent
  return cells
}

const __Cell-width 8
const __Cell-height 16
const __Glyph-count 0x1100

# In place of a background.
const __Transparent -1

# font.subx has two bytes for each glyph: these two bits, and above them the number of its first cell.
const __Wide 1
const __Combining 2

sig __font-index -> _: int

# Sixteen bytes for each cell, from the top, with the high bit on the left.
sig __font-cells -> _: int

fn __glyph-entry letter: int -> _: int {
  {
    break-if letter u< __Glyph-count
    return 0
  }
  var address: int <- __font-index
  address <- add letter
  address <- add letter
  var word: (addr int) <- copy address
  var entry: int <- copy *word
  entry <- and 0xffff
  return entry
}

fn __has-trait? letter: code-point, trait: int -> _: boolean {
  var number: int <- copy letter
  var entry: int <- __glyph-entry number
  entry <- and trait
  {
    break-if entry = 0
    return 1/true
  }
  return 0/false
}

# Returns the cells taken. A code point that the font lacks takes one, and leaves it as it is.
fn __paint-glyph canvas: (addr __canvas), letter: int, x: int, y: int, color: int, background: int -> _: int {
  {
    break-if letter u< __Glyph-count
    return 1
  }
  var entry: int <- __glyph-entry letter
  var rows: int <- copy entry
  rows <- shift-right 2
  rows <- multiply __Cell-height
  var cells: int <- __font-cells
  rows <- add cells
  __paint-cell canvas, rows, x, y, color, background
  entry <- and __Wide
  {
    break-if entry != 0
    return 1
  }
  rows <- add __Cell-height
  increment x
  __paint-cell canvas, rows, x, y, color, background
  return 2
}

type __cell-row {
  left: int
  right: int
}

fn __paint-cell canvas: (addr __canvas), rows: int, x: int, y: int, color: int, background: int {
  var limit: int <- copy canvas.width
  limit <- shift-right 3/cell-width
  break-if x u>= limit
  limit <- copy canvas.height
  limit <- shift-right 4/cell-height
  break-if y u>= limit
  shift-left x, 3/cell-width
  shift-left y, 4/cell-height
  var address: int <- __pixel-address canvas, x, y
  {
    break-if background = __Transparent
    __fill-rows address, canvas.pitch, __Cell-width, __Cell-height, background
  }
  var ink: int <- __four-pixels color
  var end: int <- copy rows
  end <- add __Cell-height
  {
    var bits: (addr byte) <- copy rows
    var row: byte <- copy-byte *bits
    {
      break-if row = 0
      var pixels: (addr __cell-row) <- copy address
      var left: int <- copy row
      left <- shift-right 4
      __ink-four &pixels.left, left, ink
      var right: int <- copy row
      right <- and 0xf
      __ink-four &pixels.right, right, ink
    }
    address <- add canvas.pitch
    increment rows
    loop-if rows != end
  }
}

fn __four-pixels color: int -> _: int {
  var word: int <- copy color
  word <- and 0xff
  word <- multiply 0x01010101
  return word
}

# The product brings each of the four bits to bit 3 of its own byte, the highest to the first.
fn __ink-four pixels: (addr int), bits: int, ink: int {
  var mask: int <- copy bits
  mask <- multiply 0x08040201
  mask <- shift-right 3
  mask <- and 0x01010101
  mask <- multiply 0xff
  var changes: int <- copy *pixels
  changes <- xor ink
  changes <- and mask
  xor-with *pixels, changes
}
