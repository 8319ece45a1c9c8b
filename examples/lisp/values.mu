# Values. Each is the handle of a cell, and the empty handle is nil: the empty list, and the only false value.

type lisp {
  numbers: string-map  # from a symbol's name to its number
  symbols: (handle stream (handle cell))  # by number
  input: (handle stream byte)
  line: int
  depth: int
}

type cell {
  kind: int
  number: int
  defined?: boolean
  first: (handle cell)
  second: (handle cell)
}

# The kinds, with what their fields hold.
const Nil 0         # no cell has it
const Number 1      # the integer
const Symbol 2      # its number, and if it is defined its global value
const Pair 3        # the head and the tail
const Closure 4     # the parameters followed by the body, and the environment
const Builtin 5     # the number of the symbol that names it
const Definition 6  # what `define` gives, which is not printed

# The numbers of the symbols that the interpreter knows, in the order of `start-lisp`.
const Quote 0
const If 1
const Define 2
const Lambda 3
const True 4
const Add 5
const Subtract 6
const Multiply 7
const Divide 8
const Less 9
const Equal 10
const Cons 11
const Car 12
const Cdr 13
const Is-pair 14
const No-symbol -1

fn start-lisp lisp: (addr lisp) {
  copy-to lisp.line, 1
  var names: (stream byte 64)
  print-to &names, "quote if define lambda t + - * / < = cons car cdr pair?"
  var name: slice
  var symbol: (handle cell)
  {
    next-raw-word &names, &name
    intern lisp, &name, &symbol
    loop-if symbol.number < Add
    var builtin: (handle cell)
    new-atom Builtin, symbol.number, &builtin
    set-global symbol, builtin
    loop-if symbol.number < Is-pair
  }
  set-global lisp.symbols[True], lisp.symbols[True]
}

fn new-atom kind: int, number: int, out: (addr handle cell) {
  allocate out
  copy-to out.kind, kind
  copy-to out.number, number
}

fn cons head: (handle cell), tail: (handle cell), out: (addr handle cell) {
  allocate out
  var pair: (addr cell) <- copy *out
  copy-to pair.kind, Pair
  copy-handle head, &pair.first
  copy-handle tail, &pair.second
}

fn kind-of value: (addr cell) -> _: int {
  {
    break-if value != 0
    return Nil
  }
  return value.kind
}

# The number of a symbol, and No-symbol for anything else.
fn symbol-number value: (addr cell) -> _: int {
  {
    break-if value = 0
    break-if value.kind != Symbol
    return value.number
  }
  return No-symbol
}

fn set-global symbol: (addr cell), value: (handle cell) {
  copy-to symbol.defined?, 1/true
  copy-handle value, &symbol.first
}

# Any other kind of value is an error, which `problem` describes.
fn expect lisp: (addr lisp), value: (addr cell), wanted: int, problem: (addr array byte) {
  var kind: int <- kind-of value
  break-if kind = wanted
  fail lisp, problem, ""
}

# Turns round a list that nothing else uses yet.
fn reverse list: (addr handle cell) {
  var reversed: (handle cell)
  {
    var pair: (addr cell) <- copy *list
    break-if pair = 0
    var rest: (handle cell)
    copy-handle pair.second, &rest
    copy-handle reversed, &pair.second
    copy-handle *list, &reversed
    copy-handle rest, list
    loop
  }
  copy-handle reversed, list
}

# Points `out` at the one symbol with this name.
fn intern lisp: (addr lisp), name: (addr slice), out: (addr handle cell) {
  var number: int, found?: boolean <- string-map-get-slice &lisp.numbers, name
  {
    break-if found?
    number <- string-map-size &lisp.numbers
    string-map-put-slice &lisp.numbers, name, number
    new-atom Symbol, number, out
    write-to-stream &lisp.symbols, out
  }
  copy-handle lisp.symbols[number], out
}

fn name-of lisp: (addr lisp), symbol: (addr cell), out: (addr handle array byte) {
  string-map-entry &lisp.numbers, symbol.number, out
}
