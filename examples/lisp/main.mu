# A small Lisp: integers, symbols, lists, closures and proper tail calls.
#
#   mu run -O examples/lisp/*.mu < examples/lisp/tour.lisp
#
# It reads expressions from standard input and prints the value of each but a definition.
# The first error ends it. Nothing is ever collected, so memory only grows.

fn main -> _: int {
  var storage: lisp
  var lisp: (addr lisp) <- address storage
  start-lisp lisp
  {
    var more?: boolean <- skip-to-expression lisp
    break-if more? = 0/false
    var expression: int <- read-expression lisp
    var value: int <- evaluate lisp, expression, Nil
    loop-if value = No-value
    print-value lisp, value
    print-string 0/screen, "\n"
    loop
  }
  return 0
}

# Names the line that the reader has reached, and exits.
fn fail lisp: (addr lisp), problem: (addr array byte), detail: (addr array byte) {
  var storage: (stream byte 32)
  var place: (addr stream byte) <- address storage
  write place, "lisp: line "
  write-int32-decimal place, lisp.line
  write place, ": "
  eprint-stream place
  eprint-string problem
  eprint-string detail
  eprint-string "\n"
  exit 1
}

const Deepest 10000

# Reading, evaluating and printing all recurse, and must stop before the stack runs out.
fn descend lisp: (addr lisp) {
  increment lisp.depth
  break-if lisp.depth < Deepest
  fail lisp, "nested too deeply", ""
}
