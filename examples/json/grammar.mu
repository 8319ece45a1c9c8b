# Recursive descent: each function checks and copies what the rule above it describes.

const Deepest 500

# document = value
fn copy-document printer: (addr printer) {
  copy-value printer
  put printer, '\n'
  var next: int <- peek printer
  break-if next = End-of-input
  fail printer, "expected the end of the input"
}

# value = space (object | array | string | "true" | "false" | "null" | number) space
fn copy-value printer: (addr printer) {
  skip-space printer
  var first: int <- peek printer
  $kinds: {
    {
      break-if first != '{'
      copy-collection printer, '}'
      break $kinds
    }
    {
      break-if first != '['
      copy-collection printer, ']'
      break $kinds
    }
    {
      break-if first != '"'
      copy-string printer
      break $kinds
    }
    var found?: boolean <- accept-word printer, "true"
    break-if found?
    found? <- accept-word printer, "false"
    break-if found?
    found? <- accept-word printer, "null"
    break-if found?
    copy-number printer
  }
  skip-space printer
}

# object = "{" [key value {"," key value}] "}"
# array = "[" [value {"," value}] "]"
fn copy-collection printer: (addr printer), closer: int {
  {
    break-if printer.depth < Deepest
    fail printer, "nested too deeply"
  }
  take printer
  skip-space printer
  var next: int <- peek printer
  {
    break-if next = closer
    increment printer.depth
    copy-items printer, closer
    decrement printer.depth
    start-line printer
  }
  {
    break-if closer = ']'
    expect printer, "}", "expected `,` or `}`"
    return
  }
  expect printer, "]", "expected `,` or `]`"
}

fn copy-items printer: (addr printer), closer: int {
  start-line printer
  {
    break-if closer = ']'
    copy-key printer
  }
  copy-value printer
  var more?: boolean <- accept printer, ","
  loop-if more?
}

# key = space string space ":"
fn copy-key printer: (addr printer) {
  skip-space printer
  copy-string printer
  skip-space printer
  expect printer, ":", "expected `:`"
  put printer, ' '
}

# string = '"' {character | "\" escape} '"'
fn copy-string printer: (addr printer) {
  expect printer, "\"", "expected a string"
  {
    var letter: int <- peek printer
    {
      break-if letter >= ' '
      fail printer, "expected `\"` to end the string"
    }
    take printer
    break-if letter = '"'
    loop-if letter != '\\'
    copy-escape printer
    loop
  }
}

# escape = '"' | "\" | "/" | "b" | "f" | "n" | "r" | "t" | "u" hex hex hex hex
fn copy-escape printer: (addr printer) {
  var simple?: boolean <- accept printer, "\"\\/bfnrt"
  break-if simple?
  expect printer, "u", "unknown escape"
  var left: int <- copy 4
  {
    expect printer, "0123456789abcdefABCDEF", "expected a hex digit"
    left <- decrement
    loop-if left > 0
  }
}

# number = ["-"] ("0" | digits) ["." digits] [("e" | "E") ["+" | "-"] digits]
fn copy-number printer: (addr printer) {
  accept printer, "-"
  {
    var zero?: boolean <- accept printer, "0"
    break-if zero?
    copy-digits printer, "expected a value"
  }
  {
    var fraction?: boolean <- accept printer, "."
    break-unless fraction?
    copy-digits printer, "expected a digit"
  }
  var exponent?: boolean <- accept printer, "eE"
  break-unless exponent?
  accept printer, "+-"
  copy-digits printer, "expected a digit"
}

# digits = digit {digit}
fn copy-digits printer: (addr printer), problem: (addr array byte) {
  expect printer, "0123456789", problem
  {
    var more?: boolean <- accept printer, "0123456789"
    loop-if more?
  }
}

# Takes `word` if it comes next, and says whether it did.
fn accept-word printer: (addr printer), word: (addr array byte) -> _: boolean {
  var size: int <- length word
  var left: int <- length printer.input
  left <- subtract printer.position
  {
    break-if left < size
    var equal?: boolean <- range-equal? printer.input, printer.position, word, 0, size
    break-unless equal?
    {
      take printer
      size <- decrement
      loop-if size > 0
    }
    return 1/true
  }
  return 0/false
}
