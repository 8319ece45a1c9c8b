# From values to text.

fn print-value lisp: (addr lisp), value: int {
  var kind: int, first: int, second: int <- inspect lisp, value
  {
    break-if kind != Number
    print-int32-decimal 0/screen, first
    return
  }
  {
    break-if kind != Symbol
    var storage: (handle array byte)
    var name-handle: (addr handle array byte) <- address storage
    name-of lisp, value, name-handle
    var name: (addr array byte) <- lookup storage
    print-string 0/screen, name
    return
  }
  {
    break-if kind != Pair
    descend lisp
    print-string 0/screen, "("
    print-items lisp, first, second
    print-string 0/screen, ")"
    decrement lisp.depth
    return
  }
  {
    break-if kind != Special
    print-string 0/screen, "()"
    return
  }
  print-string 0/screen, "<function>"
}

fn print-items lisp: (addr lisp), item: int, rest: int {
  print-value lisp, item
  break-if rest = Nil
  var kind: int, head: int, tail: int <- inspect lisp, rest
  {
    break-if kind = Pair
    print-string 0/screen, " . "
    print-value lisp, rest
    return
  }
  print-string 0/screen, " "
  copy-to item, head
  copy-to rest, tail
  loop
}
