# The cursor on the input, and the output so far.

type printer {
  input: (handle array byte)
  position: int
  output: (handle stream byte)
  depth: int
}

const End-of-input -1

fn peek printer: (addr printer) -> _: int {
  var size: int <- length printer.input
  {
    break-if printer.position < size
    return End-of-input
  }
  return printer.input[printer.position]
}

fn next-is-one-of? printer: (addr printer), choices: (addr array byte) -> _: boolean {
  var letter: int <- peek printer
  var count: int <- length choices
  var found: int <- find-byte choices, 0, count, letter
  {
    break-if found = count
    return 1/true
  }
  return 0/false
}

fn skip-space printer: (addr printer) {
  var space?: boolean <- next-is-one-of? printer, " \n\t\r"
  break-unless space?
  increment printer.position
  loop
}

# Copies the next byte to the output.
fn take printer: (addr printer) {
  var letter: int <- peek printer
  put printer, letter
  increment printer.position
}

# Takes the next byte if it is one of `choices`, and says whether it was.
fn accept printer: (addr printer), choices: (addr array byte) -> _: boolean {
  var found?: boolean <- next-is-one-of? printer, choices
  {
    break-unless found?
    take printer
  }
  return found?
}

fn expect printer: (addr printer), choices: (addr array byte), problem: (addr array byte) {
  var found?: boolean <- accept printer, choices
  break-if found?
  fail printer, problem
}

fn put printer: (addr printer), letter: int {
  var raw: byte <- copy-byte letter
  print-to &printer.output, raw
}

fn start-line printer: (addr printer) {
  put printer, '\n'
  var left: int <- copy printer.depth
  {
    break-if left = 0
    put printer, ' '
    put printer, ' '
    left <- decrement
    loop
  }
}

# Reports a problem at the cursor, and exits. Columns count bytes.
fn fail printer: (addr printer), problem: (addr array byte) {
  var line: int <- copy 1
  var line-start: int <- copy 0
  {
    var newline: int <- find-byte printer.input, line-start, printer.position, '\n'
    break-if newline = printer.position
    line <- increment
    line-start <- copy newline
    line-start <- increment
    loop
  }
  var column: int <- copy printer.position
  column <- subtract line-start
  column <- increment
  eprint "json: line ", line, ", column ", column, ": ", problem, "\n"
  exit 1
}
