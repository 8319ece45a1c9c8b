# From text to values. Input is fetched a line at a time, so a person can type at it.

const Longest-line 0x10000
const End-of-input -1

# The next byte, left unread.
fn peek lisp: (addr lisp) -> _: int {
  var input: (addr stream byte) <- copy lisp.input
  {
    break-if input != 0
    populate-stream &lisp.input, Longest-line
    input <- copy lisp.input
  }
  {
    var used-up?: boolean <- stream-empty? input
    break-unless used-up?
    truncate-stream input, 0
    read-line-from-real-keyboard input
    used-up? <- stream-empty? input
    break-unless used-up?
    return End-of-input
  }
  var letter: byte <- stream-first input
  return letter
}

fn advance lisp: (addr lisp) {
  var letter: byte <- read-byte lisp.input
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
      skip-chars-not-matching lisp.input, '\n'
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
    break-if more?
    fail lisp, "the input ends inside an expression", ""
  }
  var letter: int <- peek lisp
  return letter
}

# expression = list | "'" expression | atom
fn read-expression lisp: (addr lisp), out: (addr handle cell) {
  var first: int <- peek-past-space lisp
  {
    break-if first != ')'
    fail lisp, "unexpected `)`", ""
  }
  {
    break-if first = '('
    break-if first = '\''
    read-atom lisp, out
    return
  }
  advance lisp
  descend lisp
  var items: (handle cell)
  {
    break-if first != '('
    read-list lisp, &items
  }
  {
    break-if first = '('
    var quoted: (handle cell)
    read-expression lisp, &quoted
    cons quoted, items, &items
    cons lisp.symbols[Quote], items, &items
  }
  copy-handle items, out
  decrement lisp.depth
}

# list = "(" {expression} ")"
fn read-list lisp: (addr lisp), items: (addr handle cell) {
  {
    var next: int <- peek-past-space lisp
    break-if next = ')'
    var item: (handle cell)
    read-expression lisp, &item
    cons item, *items, items
    loop
  }
  advance lisp
  reverse items
}

# atom = ["-"] digit {digit} | any other word, which is a symbol
fn read-atom lisp: (addr lisp), out: (addr handle cell) {
  var text: (stream byte 64)
  {
    var letter: int <- peek lisp
    break-if letter <= ' '
    break-if letter = '('
    break-if letter = ')'
    break-if letter = ';'
    {
      var full?: boolean <- stream-full? &text
      break-unless full?
      fail lisp, "a word is longer than 64 bytes", ""
    }
    append-byte &text, letter
    advance lisp
    loop
  }
  {
    var n: int, valid?: boolean <- parse-int-from-stream &text
    break-unless valid?
    new-atom Number, n, out
    return
  }
  var name: slice
  next-raw-word &text, &name
  intern lisp, &name, out
}
