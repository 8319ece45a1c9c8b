# From values to text.

fn print-value lisp: (addr lisp), value: int {
  var kind: int, first: int, second: int <- inspect lisp, value
  {
    break-if kind != Number
    print first
    return
  }
  {
    break-if kind != Symbol
    var name-handle: (handle array byte)
    name-of lisp, value, &name-handle
    print name-handle
    return
  }
  {
    break-if kind != Pair
    descend lisp
    print "("
    print-items lisp, first, second
    print ")"
    decrement lisp.depth
    return
  }
  {
    break-if kind != Special
    print "()"
    return
  }
  print "<function>"
}

fn print-items lisp: (addr lisp), item: int, rest: int {
  print-value lisp, item
  break-if rest = Nil
  var kind: int, head: int, tail: int <- inspect lisp, rest
  {
    break-if kind = Pair
    print " . "
    print-value lisp, rest
    return
  }
  print " "
  copy-to item, head
  copy-to rest, tail
  loop
}
