# From values to text.

fn print-value lisp: (addr lisp), value: (addr cell) {
  var kind: int <- kind-of value
  {
    break-if kind != Number
    print value.number
    return
  }
  {
    break-if kind != Symbol
    var name: (handle array byte)
    name-of lisp, value, &name
    print name
    return
  }
  {
    break-if kind != Pair
    descend lisp
    print "("
    print-items lisp, value
    print ")"
    decrement lisp.depth
    return
  }
  {
    break-if kind = Closure
    break-if kind = Builtin
    print "()"
    return
  }
  print "<function>"
}

fn print-items lisp: (addr lisp), list: (addr cell) {
  print-value lisp, list.first
  var rest: (addr cell) <- copy list.second
  break-if rest = 0
  {
    break-if rest.kind = Pair
    print " . "
    print-value lisp, rest
    return
  }
  print " "
  copy-to list, rest
  loop
}
