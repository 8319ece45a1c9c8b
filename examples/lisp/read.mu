# From text to values. Input is fetched a line at a time, so a person can type at it.

const Longest-line 0x10000
const End-of-input -1

# The next byte, left unread.
fn peek lisp: (addr lisp) -> _: int {
  var input-handle: (addr handle stream byte) <- get lisp, input
  var input: (addr stream byte) <- lookup lisp.input
  {
    break-if input != 0
    populate-stream input-handle, Longest-line
    input <- lookup lisp.input
  }
  {
    var used-up?: boolean <- stream-empty? input
    break-if used-up? = 0/false
    truncate-stream input, 0
    read-line-from-real-keyboard input
    used-up? <- stream-empty? input
    break-if used-up? = 0/false
    return End-of-input
  }
  var letter: byte <- stream-first input
  return letter
}

fn advance lisp: (addr lisp) {
  var input: (addr stream byte) <- lookup lisp.input
  var letter: byte <- read-byte input
  break-if letter != '\n'
  increment lisp.line
}

# Skips white space and `;` comments, and says whether anything follows.
fn skip-to-expression lisp: (addr lisp) -> _: boolean {
  $bytes: {
    var letter: int <- peek lisp
    {
      break-if letter != End-of-input
      return 0/false
    }
    {
      break-if letter != ';'
      var input: (addr stream byte) <- lookup lisp.input
      skip-chars-not-matching input, '\n'
      loop $bytes
    }
    break-if letter > ' '
    advance lisp
    loop
  }
  return 1/true
}

# The first byte of the next expression or `)`, which must exist.
fn peek-past-space lisp: (addr lisp) -> _: int {
  {
    var more?: boolean <- skip-to-expression lisp
    break-if more? != 0/false
    fail lisp, "the input ends inside an expression", ""
  }
  var letter: int <- peek lisp
  return letter
}

# expression = list | "'" expression | atom
fn read-expression lisp: (addr lisp) -> _: int {
  var first: int <- peek-past-space lisp
  {
    break-if first != ')'
    fail lisp, "unexpected `)`", ""
  }
  {
    break-if first = '('
    break-if first = '\''
    var atom: int <- read-atom lisp
    return atom
  }
  advance lisp
  descend lisp
  var value: int <- copy Nil
  {
    break-if first != '('
    value <- read-list lisp
  }
  {
    break-if first = '('
    value <- read-expression lisp
    value <- cons lisp, value, Nil
    value <- cons lisp, Quote, value
  }
  decrement lisp.depth
  return value
}

# list = "(" {expression} ")"
fn read-list lisp: (addr lisp) -> _: int {
  var items: int <- copy Nil
  {
    var next: int <- peek-past-space lisp
    break-if next = ')'
    var item: int <- read-expression lisp
    items <- cons lisp, item, items
    loop
  }
  advance lisp
  items <- reverse lisp, items
  return items
}

# atom = ["-"] digit {digit} | any other word, which is a symbol
fn read-atom lisp: (addr lisp) -> _: int {
  var storage: (stream byte 64)
  var text: (addr stream byte) <- address storage
  var digits: int <- copy 0
  {
    var letter: int <- peek lisp
    break-if letter <= ' '
    break-if letter = '('
    break-if letter = ')'
    break-if letter = ';'
    {
      var full?: boolean <- stream-full? text
      break-if full? = 0/false
      fail lisp, "a word is longer than 64 bytes", ""
    }
    append-byte text, letter
    advance lisp
    loop-if letter < '0'
    loop-if letter > '9'
    digits <- increment
    loop
  }
  {
    break-if digits = 0
    var others: int <- stream-size text
    others <- subtract digits
    var first: byte <- stream-first text
    {
      break-if first != '-'
      others <- decrement
    }
    break-if others > 0
    var n: int <- parse-decimal-int-from-stream text
    var number: int <- new-cell lisp, Number, n, 0
    return number
  }
  var name-storage: slice
  var name: (addr slice) <- address name-storage
  next-raw-word text, name
  var symbol: int <- intern lisp, name
  return symbol
}
