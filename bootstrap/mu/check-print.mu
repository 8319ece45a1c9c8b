# `print`, `eprint` and `print-to`. Each item becomes two calls of the library, chosen by their parameters' types:
# one finds the item's text, and one writes it.

const Print-functions: (array addr array byte) {
  "__write-bytes" "__append-bytes" "__write-to-file"
  "__text-of-string" "__text-of-int" "__text-of-byte" "__text-of-code-point" "__text-of-code-point-utf8"
  "__text-of-boolean" "__text-of-float" "__text-of-slice" "__text-of-stream"
}

const First-text-function 3
const Print-function-count 12

fn check-print-to self: (addr program) {
  var out: operand
  read-word self, 1, &out
  var growing: int <- inside-handle-addr self, out.type
  growing <- inside self, Stream, growing
  {
    break-if growing != Not-found
    pass-by-addr self, &out
  }
  var writer: int <- function-for self, &out, 0, First-text-function
  break-if self.refused?
  check-print self, Print-functions[writer], &out, 2
}

# The items are the words from `word` on. `out` is null unless the writer takes it first.
fn check-print self: (addr program), writer: (addr array byte), out: (addr operand), word: int {
  change-flags self, Flags-undefined, 0/no-inout
  break-if word = self.word-count
  var item: operand
  read-word self, word, &item
  pass-by-addr self, &item
  {
    break-if item.place != Place-literal
    break-if item.float?
    copy-to item.type, Int-type
    break-if item.origin != Origin-character
    copy-to item.type, Code-point-type
  }
  var function: int <- function-for self, &item, First-text-function, Print-function-count
  break-if self.refused?
  var start: operand
  var size: operand
  var first: int <- copy self.body.operand-count
  keep-temporary self, Int-type, &start
  keep-temporary self, Int-type, &size
  keep-operand self, &item
  add-library-call self, Print-functions[function], first, 2
  first <- copy self.body.operand-count
  {
    break-if out = 0
    keep-operand self, out
  }
  keep-operand self, &start
  keep-operand self, &size
  add-library-call self, writer, first, 0
  increment word
  loop
}

# Leaves a scalar or the addr of an object as it is, and turns the rest into the addr of what it is or leads to.
fn pass-by-addr self: (addr program), operand: (addr operand) {
  break-if self.types[operand.type].kind = Kind-scalar
  {
    break-if self.types[operand.type].outermost != Addr
    var inner: int <- copy self.types[operand.type].inner
    inner <- copy self.types[inner].outermost
    break-if inner = Handle
    return
  }
  var part?: boolean <- copy self.types[operand.type].pointer?
  part? <- xor 1
  follow-all self, operand
  require-addr self, operand
  move-to-addr self, operand, part?
}

# The one of the functions from `first` up to `end` whose first parameter has the operand's type.
fn function-for self: (addr program), operand: (addr operand), first: int, end: int -> _: int {
  var type: int <- flattened self, operand.type
  var position: int <- copy end
  {
    break-if position = first
    position <- decrement
    var id: int <- library-function self, Print-functions[position]
    id <- copy self.functions[id].parameters
    loop-if self.slots[id].type != type
    return position
  }
  refuse-operand self, operand, "this has a type that cannot be printed, or printed to"
  return Not-found
}
