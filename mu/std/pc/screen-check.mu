# Checks of a fake screen.
#
# Each goes along a row, and passes over the second halves of wide glyphs. Mind the order of `x` and `y`.

# Checks the start of a row. A space also matches an empty cell.
fn check-screen-row screen: (addr screen), y: int, expected: (addr array byte), message: (addr array byte) {
  check-screen-row-from screen, 0, y, expected, message
}

# Like `check-screen-row`, from column `x` on.
fn check-screen-row-from screen: (addr screen), x: int, y: int, expected: (addr array byte), message: (addr array byte) {
  var walk: __row-walk
  __start-walk &walk, screen, x, y, expected
  var passed?: boolean <- copy 1/true
  {
    var cell: (addr screen-cell) <- __next-cell &walk, screen
    break-if cell = 0
    var matches?: boolean <- __check-letter &walk, cell, message
    passed? <- and matches?
    loop
  }
  __conclude-check passed?
}

# Checks what a row has in one colour. A space matches an empty cell, and any in another colour.
fn check-screen-row-in-color screen: (addr screen), color: int, y: int, expected: (addr array byte), message: (addr array byte) {
  __check-row-in-color screen, color, 0/in-front, y, 0, expected, message
}

# Like `check-screen-row-in-color`, from column `x` on.
fn check-screen-row-in-color-from screen: (addr screen), color: int, y: int, x: int, expected: (addr array byte), message: (addr array byte) {
  __check-row-in-color screen, color, 0/in-front, y, x, expected, message
}

# Checks what a row has on one background.
fn check-screen-row-in-background-color screen: (addr screen), background: int, y: int, expected: (addr array byte), message: (addr array byte) {
  __check-row-in-color screen, background, 1/behind, y, 0, expected, message
}

# Like `check-screen-row-in-background-color`, from column `x` on.
fn check-screen-row-in-background-color-from screen: (addr screen), background: int, y: int, x: int, expected: (addr array byte), message: (addr array byte) {
  __check-row-in-color screen, background, 1/behind, y, x, expected, message
}

# Checks that a row has this background wherever `mask` has anything but a space, and nowhere else.
fn check-background-color-in-screen-row screen: (addr screen), background: int, y: int, mask: (addr array byte), message: (addr array byte) {
  check-background-color-in-screen-row-from screen, background, y, 0, mask, message
}

# Like `check-background-color-in-screen-row`, from column `x` on.
fn check-background-color-in-screen-row-from screen: (addr screen), background: int, y: int, x: int, mask: (addr array byte), message: (addr array byte) {
  var walk: __row-walk
  __start-walk &walk, screen, x, y, mask
  var passed?: boolean <- copy 1/true
  {
    var cell: (addr screen-cell) <- __next-cell &walk, screen
    break-if cell = 0
    var matches?: boolean <- __check-background &walk, cell, background, message
    passed? <- and matches?
    loop
  }
  __conclude-check passed?
}

type __row-walk {
  text: __letters
  # The letter that is expected at the latest cell, and that cell's column and position.
  expected: code-point
  x: int
  y: int
  position: int
}

fn __start-walk walk: (addr __row-walk), screen: (addr screen), x: int, y: int, text: (addr array byte) {
  __letters-of-string text, &walk.text
  decrement x
  copy-to walk.x, x
  copy-to walk.y, y
  var position: int <- screen-cell-index screen, x, y
  copy-to walk.position, position
}

# Null once the text has ended.
fn __next-cell walk: (addr __row-walk), screen: (addr screen) -> _: (addr screen-cell) {
  var letter: code-point <- __next-letter &walk.text
  {
    break-if letter != __No-letter
    return 0
  }
  copy-to walk.expected, letter
  {
    increment walk.x
    increment walk.position
    loop-if screen.data[walk.position].unused?
  }
  return &screen.data[walk.position]
}

fn __check-row-in-color screen: (addr screen), color: int, behind?: boolean, y: int, x: int, expected: (addr array byte), message: (addr array byte) {
  var walk: __row-walk
  __start-walk &walk, screen, x, y, expected
  cells: {
    var cell: (addr screen-cell) <- __next-cell &walk, screen
    break-if cell = 0
    var actual: int <- copy cell.color
    var subject: (addr array byte) <- copy "color "
    {
      break-unless behind?
      actual <- copy cell.background-color
      subject <- copy "background-color "
    }
    {
      break-if walk.expected != ' '
      loop-if cell.data = 0, cells
      loop-if actual != color, cells
    }
    var passed?: boolean <- __check-letter &walk, cell, message
    __conclude-check passed?
    passed? <- copy 1/true
    {
      break-if actual = color
      passed? <- copy 0/false
      __complain-of-cell &walk, message
      __complain-of-colors subject, color, actual
    }
    __conclude-check passed?
    loop
  }
}

fn __check-letter walk: (addr __row-walk), cell: (addr screen-cell), message: (addr array byte) -> _: boolean {
  matches: {
    break-if cell.data = walk.expected
    {
      break-if cell.data != 0
      break-if walk.expected = ' ', matches
    }
    __complain-of-cell walk, message
    __complain " but observed '"
    __complain-of-letter cell.data
    __complain "'"
    __end-complaint
    return 0/false
  }
  return 1/true
}

fn __check-background walk: (addr __row-walk), cell: (addr screen-cell), background: int, message: (addr array byte) -> _: boolean {
  {
    break-if walk.expected = ' '
    break-if cell.background-color = background
    __start-complaint message
    __complain ": expected "
    __complain-of-place walk
    __complain-of-colors "background-color ", background, cell.background-color
    return 0/false
  }
  {
    break-if walk.expected != ' '
    break-if cell.background-color != background
    __start-complaint message
    __complain ": expected "
    __complain-of-place walk
    __complain " to not be in background-color "
    __complain-of-number background
    __end-complaint
    return 0/false
  }
  return 1/true
}

fn __complain-of-cell walk: (addr __row-walk), message: (addr array byte) {
  __start-complaint message
  __complain ": expected '"
  __complain-of-letter walk.expected
  __complain "' at "
  __complain-of-place walk
}

fn __complain-of-place walk: (addr __row-walk) {
  __complain "("
  __complain-of-number walk.x
  __complain ", "
  __complain-of-number walk.y
  __complain ")"
}

# This ends the complaint.
fn __complain-of-colors subject: (addr array byte), expected: int, actual: int {
  __complain " in "
  __complain subject
  __complain-of-number expected
  __complain " but observed "
  __complain subject
  __complain-of-number actual
  __end-complaint
}
