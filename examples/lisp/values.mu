# Values. Each is the position of a cell in one growing array, so it fits in a register.

type lisp {
  cells: (handle array cell)
  cell-count: int
  symbols: string-map  # from a name to the symbol's value
  input: (handle stream byte)
  line: int
  depth: int
}

type cell {
  kind: int
  first: int
  second: int
}

# The kinds, with what `first` and `second` hold.
const Special 0
const Number 1   # the integer
const Symbol 2   # its global value, and its entry in `symbols`
const Pair 3     # the head and the tail
const Closure 4  # the parameters followed by the body, and the environment
const Builtin 5  # the symbol that names it

# The first cells. Nil is the empty list, and the only false value.
const Nil 0
const No-value 1

# The symbols that the interpreter knows come next, in the order of `start-lisp`.
const Quote 2
const If 3
const Define 4
const Lambda 5
const True 6
const Add 7
const Subtract 8
const Multiply 9
const Divide 10
const Less 11
const Equal 12
const Cons 13
const Car 14
const Cdr 15
const Is-pair 16

fn start-lisp lisp: (addr lisp) {
  copy-to lisp.line, 1
  populate &lisp.cells, 1024
  copy-to lisp.cell-count, Quote
  var names: (stream byte 64)
  print-to &names, "quote if define lambda t + - * / < = cons car cdr pair?"
  var name: slice
  {
    next-raw-word &names, &name
    var symbol: int <- intern lisp, &name
    loop-if symbol < Is-pair
  }
  set-first lisp, True, True
  var symbol: int <- copy Add
  {
    var builtin: int <- new-cell lisp, Builtin, symbol, 0
    set-first lisp, symbol, builtin
    symbol <- increment
    loop-if symbol <= Is-pair
  }
}

fn new-cell lisp: (addr lisp), kind: int, first: int, second: int -> _: int {
  var value: int <- copy lisp.cell-count
  increment lisp.cell-count
  var cells: (addr array cell) <- copy lisp.cells
  {
    var capacity: int <- length cells
    break-if value < capacity
    grow-array &lisp.cells
    cells <- copy lisp.cells
  }
  copy-to cells[value].kind, kind
  copy-to cells[value].first, first
  copy-to cells[value].second, second
  return value
}

# The kind of a value, and its two fields.
fn inspect lisp: (addr lisp), value: int -> _: int, _: int, _: int {
  return lisp.cells[value].kind, lisp.cells[value].first, lisp.cells[value].second
}

fn set-first lisp: (addr lisp), value: int, first: int {
  copy-to lisp.cells[value].first, first
}

fn cons lisp: (addr lisp), head: int, tail: int -> _: int {
  var pair: int <- new-cell lisp, Pair, head, tail
  return pair
}

# The head and the tail of a pair. Anything else is an error, which `problem` describes.
fn split lisp: (addr lisp), pair: int, problem: (addr array byte) -> _: int, _: int {
  var kind: int, head: int, tail: int <- inspect lisp, pair
  {
    break-if kind = Pair
    fail lisp, problem, ""
  }
  return head, tail
}

fn reverse lisp: (addr lisp), list: int -> _: int {
  var reversed: int <- copy Nil
  {
    break-if list = Nil
    var kind: int, head: int, tail: int <- inspect lisp, list
    reversed <- cons lisp, head, reversed
    copy-to list, tail
    loop
  }
  return reversed
}

# The one symbol with this name.
fn intern lisp: (addr lisp), name: (addr slice) -> _: int {
  var symbol: int, found?: boolean <- string-map-get-slice &lisp.symbols, name
  {
    break-if found?
    var entry: int <- string-map-size &lisp.symbols
    symbol <- new-cell lisp, Symbol, No-value, entry
    string-map-put-slice &lisp.symbols, name, symbol
  }
  return symbol
}

fn name-of lisp: (addr lisp), symbol: int, out: (addr handle array byte) {
  var kind: int, global: int, entry: int <- inspect lisp, symbol
  string-map-entry &lisp.symbols, entry, out
}
