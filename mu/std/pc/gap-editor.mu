# Editing a gap buffer, and drawing it.

# Does what a key asks. The arrows move, and control with F, B, E and A goes by words and to the ends of lines.
# Backspace deletes, control-U clears, tab inserts two spaces, and any other key inserts itself.
fn edit-gap-buffer gap: (addr gap-buffer), key: code-point-utf8 {
  var moved?: boolean <- __move-gap-by-key gap, key
  break-if moved?
  {
    break-if key != __Backspace
    delete-before-gap gap
    return
  }
  {
    break-if key != 0x15/control-u
    clear-gap-buffer gap
    return
  }
  {
    break-if key != '\t'
    copy-to key, ' '
    add-code-point-utf8-at-gap gap, key
  }
  add-code-point-utf8-at-gap gap, key
}

# Rewinds `in`, and gives each character to `edit-gap-buffer`, up to a zero or the end.
fn load-gap-buffer-from-stream gap: (addr gap-buffer), in: (addr stream byte) {
  rewind-stream in
  {
    var key: code-point-utf8 <- read-code-point-utf8 in
    break-if key = 0
    break-if key = __No-letter
    edit-gap-buffer gap, key
    loop
  }
}

# Inserts a character before the cursor.
fn add-code-point-utf8-at-gap gap: (addr gap-buffer), letter: code-point-utf8 {
  push-grapheme-stack &gap.left, letter
}

# The same for a code point.
fn add-code-point-at-gap gap: (addr gap-buffer), letter: code-point {
  var encoded: code-point-utf8 <- to-utf8 letter
  push-grapheme-stack &gap.left, encoded
}

# Removes the character before the cursor, if there is one.
fn delete-before-gap gap: (addr gap-buffer) {
  pop-grapheme-stack &gap.left
}

# Removes the character at the cursor and returns it, or gives -1.
fn pop-after-gap gap: (addr gap-buffer) -> _: code-point-utf8 {
  var letter: code-point-utf8 <- pop-grapheme-stack &gap.right
  return letter
}

# Moves the cursor back over a character and returns it, or gives -1.
fn gap-left gap: (addr gap-buffer) -> _: code-point-utf8 {
  var letter: code-point-utf8 <- __pass-letter &gap.left, &gap.right
  return letter
}

# The same forward.
fn gap-right gap: (addr gap-buffer) -> _: code-point-utf8 {
  var letter: code-point-utf8 <- __pass-letter &gap.right, &gap.left
  return letter
}

# Moves to the start of the text.
fn gap-to-start gap: (addr gap-buffer) {
  var letter: code-point-utf8 <- gap-left gap
  loop-if letter != __No-letter
}

# Moves to its end.
fn gap-to-end gap: (addr gap-buffer) {
  var letter: code-point-utf8 <- gap-right gap
  loop-if letter != __No-letter
}

# Moves forward to a space or a newline, and then past all of those.
fn gap-to-start-of-next-word gap: (addr gap-buffer) {
  __pass-word &gap.right, &gap.left
}

# The same backward.
fn gap-to-end-of-previous-word gap: (addr gap-buffer) {
  __pass-word &gap.left, &gap.right
}

# Moves back one character, and then to the start of that line.
fn gap-to-previous-start-of-line gap: (addr gap-buffer) {
  gap-left gap
  count-columns-to-start-of-line gap
}

# Moves forward one character, and then to the end of that line.
fn gap-to-next-end-of-line gap: (addr gap-buffer) {
  gap-right gap
  gap-to-end-of-line gap
}

# Moves to the end of the line.
fn gap-to-end-of-line gap: (addr gap-buffer) {
  __pass-within-line &gap.right, &gap.left, __Whole-line
}

# Moves to the start of the line, and returns how far that was.
fn count-columns-to-start-of-line gap: (addr gap-buffer) -> _/edx: int {
  var count: int <- __pass-within-line &gap.left, &gap.right, __Whole-line
  return count
}

# Moves to the same column of the line above, or to its end. On the first line the cursor stays.
fn gap-up gap: (addr gap-buffer) {
  var column: int <- count-columns-to-start-of-line gap
  gap-to-previous-start-of-line gap
  __pass-within-line &gap.right, &gap.left, column
}

# The same for the line below. On the last line it moves to the end.
fn gap-down gap: (addr gap-buffer) {
  var column: int <- count-columns-to-start-of-line gap
  gap-to-end-of-line gap
  gap-right gap
  __pass-within-line &gap.right, &gap.left, column
}

# Draws the text and one more space in a box, and returns where that ends. With `cursor?` the character at the cursor has
# its colours exchanged, and the round bracket that matches it, or the `)` that ends the text, is white.
fn render-gap-buffer-wrapping-right-then-down screen: (addr screen), gap: (addr gap-buffer), xmin: int, ymin: int, xmax: int, ymax: int, cursor?: boolean, color: int, background: int -> _: int, _: int {
  var cursor: int <- copy __Nowhere
  var partner: int <- copy __Nowhere
  {
    break-unless cursor?
    cursor <- copy gap.left.top
    partner <- __matching-bracket gap
  }
  var count: int <- gap-buffer-length gap
  var x: int <- copy xmin
  var y: int <- copy ymin
  var position: int <- copy 0
  {
    var encoded: code-point-utf8 <- __letter-or gap, position, ' '
    var letter: code-point <- to-code-point encoded
    var front: int <- __choose color, position, partner, __White
    front <- __choose front, position, cursor, background
    var back: int <- __choose background, position, cursor, color
    x, y <- render-code-point screen, letter, xmin, ymin, xmax, ymax, x, y, front, back
    position <- increment
    loop-if position <= count
  }
  return x, y
}

# The same in the box from `x` and `y` to the screen's far corner. It returns only the column.
fn render-gap-buffer screen: (addr screen), gap: (addr gap-buffer), x: int, y: int, cursor?: boolean, color: int, background: int -> _: int {
  var width: int, height: int <- screen-size screen
  var end-x: int, end-y: int <- render-gap-buffer-wrapping-right-then-down screen, gap, x, y, width, height, cursor?, color, background
  return end-x
}

const __Whole-line 0x7fffffff
const __Nowhere -1

fn __move-gap-by-key gap: (addr gap-buffer), key: code-point-utf8 -> _: boolean {
  moved: {
    {
      break-if key != 0x80/left
      gap-left gap
      break moved
    }
    {
      break-if key != 0x81/down
      gap-down gap
      break moved
    }
    {
      break-if key != 0x82/up
      gap-up gap
      break moved
    }
    {
      break-if key != 0x83/right
      gap-right gap
      break moved
    }
    {
      break-if key != 6/control-f
      gap-to-start-of-next-word gap
      break moved
    }
    {
      break-if key != 2/control-b
      gap-to-end-of-previous-word gap
      break moved
    }
    {
      break-if key != 1/control-a
      gap-to-previous-start-of-line gap
      break moved
    }
    {
      break-if key != 5/control-e
      gap-to-next-end-of-line gap
      break moved
    }
    return 0/false
  }
  return 1/true
}

# In these, the cursor moves by passing characters from one of its sides to the other.
fn __pass-letter from: (addr grapheme-stack), to: (addr grapheme-stack) -> _: code-point-utf8 {
  var letter: code-point-utf8 <- pop-grapheme-stack from
  {
    break-if letter = __No-letter
    push-grapheme-stack to, letter
  }
  return letter
}

# Passes up to `most` characters, but no newline. Returns how many.
fn __pass-within-line from: (addr grapheme-stack), to: (addr grapheme-stack), most: int -> _: int {
  var count: int <- copy 0
  {
    break-if count = most
    var letter: code-point-utf8 <- __pass-letter from, to
    break-if letter = __No-letter
    count <- increment
    loop-if letter != '\n'
    __pass-letter to, from
    count <- decrement
  }
  return count
}

fn __pass-word from: (addr grapheme-stack), to: (addr grapheme-stack) {
  var letter: code-point-utf8 <- copy 0
  {
    letter <- __pass-letter from, to
    break-if letter = __No-letter
    break-if letter = ' '
    loop-if letter != '\n'
  }
  {
    letter <- __pass-letter from, to
    loop-if letter = ' '
    loop-if letter = '\n'
  }
  break-if letter = __No-letter
  __pass-letter to, from
}

# The position of the bracket to show beside the cursor, or `__Nowhere`.
fn __matching-bracket gap: (addr gap-buffer) -> _: int {
  var position: int <- copy gap.left.top
  {
    break-if gap.right.top > 0
    position <- decrement
  }
  var depth: int <- __bracket-step gap, position
  # An opening bracket at the very end finds nothing to its right.
  var step: int <- copy depth
  var count: int <- gap-buffer-length gap
  {
    break-if step = 0
    position <- add step
    break-if position u>= count
    var change: int <- __bracket-step gap, position
    depth <- add change
    loop-if depth != 0
    return position
  }
  return __Nowhere
}

# 1 for an opening round bracket, -1 for a closing one, and otherwise 0.
fn __bracket-step gap: (addr gap-buffer), position: int -> _: int {
  var encoded: code-point-utf8 <- __letter-or gap, position, 0
  var letter: int <- copy encoded
  var step: int <- __choose 0, letter, '(', 1
  step <- __choose step, letter, ')', -1
  return step
}
