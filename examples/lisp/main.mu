# A small Lisp: integers, symbols, lists, closures and proper tail calls.
#
#   mu run -O examples/lisp/*.mu < examples/lisp/tour.lisp
#
# It reads expressions from standard input and prints the value of each but a definition.
# The first error ends it. Mu's collector takes back the cells that it no longer uses.

fn main -> _: int {
  var lisp: lisp
  start-lisp &lisp
  {
    var more?: boolean <- skip-to-expression &lisp
    break-unless more?
    var expression: (handle cell)
    var environment: (handle cell)
    var value: (handle cell)
    read-expression &lisp, &expression
    evaluate &lisp, expression, environment, &value
    var kind: int <- kind-of value
    loop-if kind = Definition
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
