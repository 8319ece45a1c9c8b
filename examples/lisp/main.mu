# A small Lisp: integers, symbols, lists, closures and proper tail calls.
#
#   mu run -O examples/lisp/*.mu < examples/lisp/tour.lisp
#
# It reads expressions from standard input and prints the value of each but a definition.
# The first error ends it. Nothing is ever collected, so memory only grows.

fn main -> _: int {
  var lisp: lisp
  start-lisp &lisp
  {
    var more?: boolean <- skip-to-expression &lisp
    break-unless more?
    var expression: int <- read-expression &lisp
    var value: int <- evaluate &lisp, expression, Nil
    loop-if value = No-value
    print-value &lisp, value
    print "\n"
    loop
  }
  return 0
}

# Names the line that the reader has reached, and exits.
fn fail lisp: (addr lisp), problem: (addr array byte), detail: (addr array byte) {
  eprint "lisp: line ", lisp.line, ": ", problem, detail, "\n"
  exit 1
}

const Deepest 10000

# Reading, evaluating and printing all recurse, and must stop before the stack runs out.
fn descend lisp: (addr lisp) {
  increment lisp.depth
  break-if lisp.depth < Deepest
  fail lisp, "nested too deeply", ""
}
