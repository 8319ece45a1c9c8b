# Checking the rows of a fake screen.
#
# Each check compares `expected` with the cells from the start of `row`, or from `column`.
# It prints on standard output a dot for each cell that passes, and `message`, the place and
# the difference for each that does not. Under `mu test` a difference fails the test.
#
# A space in `expected` also matches a cell that was never printed to. In a check for a
# colour or a style it matches any cell that lacks it, and other cells must have it.

# What a check looks at besides the text.
const __Text-only 0
const __Color 1
const __Background-color 2
const __Bold 3
const __Underline 4
const __Reverse 5
const __Blink 6

type __row-check {
  attribute: int
  wanted: int
  row: int
  column: int
}

# Checks the text of a row.
fn check-screen-row screen: (addr screen), row: int, expected: (addr array byte), message: (addr array byte) {
  __check-row screen, __Text-only, 1/true, row, 1, expected, message
}

# Checks the text of a row, from `column` on.
fn check-screen-row-from screen: (addr screen), row: int, column: int, expected: (addr array byte), message: (addr array byte) {
  __check-row screen, __Text-only, 1/true, row, column, expected, message
}

# Checks which text of a row has a colour.
fn check-screen-row-in-color screen: (addr screen), color: int, row: int, expected: (addr array byte), message: (addr array byte) {
  __check-row screen, __Color, color, row, 1, expected, message
}

# Checks which text of a row has a colour, from `column` on.
fn check-screen-row-in-color-from screen: (addr screen), color: int, row: int, column: int, expected: (addr array byte), message: (addr array byte) {
  __check-row screen, __Color, color, row, column, expected, message
}

# Checks which text of a row has a background colour.
fn check-screen-row-in-background-color screen: (addr screen), color: int, row: int, expected: (addr array byte), message: (addr array byte) {
  __check-row screen, __Background-color, color, row, 1, expected, message
}

# Checks which text of a row has a background colour, from `column` on.
fn check-screen-row-in-background-color-from screen: (addr screen), color: int, row: int, column: int, expected: (addr array byte), message: (addr array byte) {
  __check-row screen, __Background-color, color, row, column, expected, message
}

# Checks which text of a row is bold.
fn check-screen-row-in-bold screen: (addr screen), row: int, expected: (addr array byte), message: (addr array byte) {
  __check-row screen, __Bold, 1/true, row, 1, expected, message
}

# Checks which text of a row is bold, from `column` on.
fn check-screen-row-in-bold-from screen: (addr screen), row: int, column: int, expected: (addr array byte), message: (addr array byte) {
  __check-row screen, __Bold, 1/true, row, column, expected, message
}

# Checks which text of a row is underlined.
fn check-screen-row-in-underline screen: (addr screen), row: int, expected: (addr array byte), message: (addr array byte) {
  __check-row screen, __Underline, 1/true, row, 1, expected, message
}

# Checks which text of a row is underlined, from `column` on.
fn check-screen-row-in-underline-from screen: (addr screen), row: int, column: int, expected: (addr array byte), message: (addr array byte) {
  __check-row screen, __Underline, 1/true, row, column, expected, message
}

# Checks which text of a row has its colours swapped.
fn check-screen-row-in-reverse screen: (addr screen), row: int, expected: (addr array byte), message: (addr array byte) {
  __check-row screen, __Reverse, 1/true, row, 1, expected, message
}

# Checks which text of a row has its colours swapped, from `column` on.
fn check-screen-row-in-reverse-from screen: (addr screen), row: int, column: int, expected: (addr array byte), message: (addr array byte) {
  __check-row screen, __Reverse, 1/true, row, column, expected, message
}

# Checks which text of a row blinks.
fn check-screen-row-in-blinking screen: (addr screen), row: int, expected: (addr array byte), message: (addr array byte) {
  __check-row screen, __Blink, 1/true, row, 1, expected, message
}

# Checks which text of a row blinks, from `column` on.
fn check-screen-row-in-blinking-from screen: (addr screen), row: int, column: int, expected: (addr array byte), message: (addr array byte) {
  __check-row screen, __Blink, 1/true, row, column, expected, message
}

fn __check-row screen: (addr screen), attribute: int, wanted: int, row: int, column: int, expected: (addr array byte), message: (addr array byte) {
  var check: __row-check
  copy-to check.attribute, attribute
  copy-to check.wanted, wanted
  copy-to check.row, row
  copy-to check.column, column
  var cells: (addr array screen-cell) <- lookup screen.data
  var next: int, end: int <- __bounds-unless-null expected
  {
    break-if next = end
    var letter: code-point-utf8, after: int <- __decode next, end
    var position: int <- screen-cell-index screen, row, check.column
    __check-cell &check, &cells[position], letter, message
    next <- copy after
    increment check.column
    loop
  }
}

fn __check-cell check: (addr __row-check), cell: (addr screen-cell), letter: code-point-utf8, message: (addr array byte) {
  var actual: int <- __cell-attribute cell, check.attribute
  {
    break-if letter != ' '
    break-if cell.data != 0
    return
  }
  {
    break-if letter != ' '
    break-if actual = check.wanted
    return
  }
  {
    break-if cell.data != letter
    __cell-passed
  }
  {
    break-if cell.data = letter
    __start-cell-failure check, letter, message
    print-string 0/screen, "but observed '"
    print-code-point-utf8 0/screen, cell.data
    print-string 0/screen, "'"
    __end-cell-failure
  }
  break-if check.attribute = __Text-only
  {
    break-if actual != check.wanted
    __cell-passed
    return
  }
  __start-cell-failure check, letter, message
  __print-attribute-difference check, actual
  __end-cell-failure
}

# An attribute's number is the position of its field in a cell. Every cell has text.
fn __cell-attribute cell: (addr screen-cell), attribute: int -> _: int {
  {
    break-if attribute != __Text-only
    return 1/true
  }
  var position: int <- copy cell
  shift-left attribute, 2
  position <- add attribute
  var field: (addr int) <- copy position
  return *field
}

fn __print-attribute-difference check: (addr __row-check), actual: int {
  __print-if check.attribute, __Color, "in color "
  __print-if check.attribute, __Background-color, "in background color "
  __print-if check.attribute, __Bold, "to be in bold"
  __print-if check.attribute, __Underline, "to be underlined"
  __print-if check.attribute, __Reverse, "to be in reverse-video"
  __print-if check.attribute, __Blink, "to be blinking"
  break-if check.attribute > __Background-color
  print-int32-hex 0/screen, check.wanted
  print-string 0/screen, " but observed color "
  print-int32-hex 0/screen, actual
}

fn __cell-passed {
  var testing?: boolean <- __testing?
  break-if testing?
  print-string 0/screen, "."
}

fn __start-cell-failure check: (addr __row-check), letter: code-point-utf8, message: (addr array byte) {
  {
    var testing?: boolean <- __testing?
    break-unless testing?
    __divert-output __Stderr
    print-string 0/screen, "check failed: "
  }
  print-string 0/screen, message
  print-string 0/screen, ": expected '"
  print-code-point-utf8 0/screen, letter
  print-string 0/screen, "' at ("
  print-int32-hex 0/screen, check.row
  print-string 0/screen, ", "
  print-int32-hex 0/screen, check.column
  print-string 0/screen, ") "
}

fn __end-cell-failure {
  print-string 0/screen, "\n"
  var testing?: boolean <- __testing?
  break-unless testing?
  __end-failure
}
