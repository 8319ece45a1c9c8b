# The functions that are there from the start. Arithmetic wraps at 32 bits.

fn apply-builtin lisp: (addr lisp), name: int, arguments: int -> _: int {
  {
    break-if name < Car
    var argument: int <- only lisp, arguments, "expected one argument"
    var part: int <- examine-pair lisp, name, argument
    return part
  }
  var left: int, right: int <- exactly-two lisp, arguments, "expected two arguments"
  {
    break-if name != Cons
    var pair: int <- cons lisp, left, right
    return pair
  }
  {
    break-if name != Equal
    var same: int <- compare-values lisp, left, right
    return same
  }
  left <- integer-of lisp, left
  right <- integer-of lisp, right
  {
    break-if name != Less
    {
      break-if left < right
      return Nil
    }
    return True
  }
  var n: int <- calculate lisp, name, left, right
  var number: int <- new-cell lisp, Number, n, 0
  return number
}

# `pair?`, `car` or `cdr`.
fn examine-pair lisp: (addr lisp), name: int, value: int -> _: int {
  {
    break-if name != Is-pair
    var kind: int, first: int, second: int <- inspect lisp, value
    {
      break-if kind = Pair
      return Nil
    }
    return True
  }
  var head: int, tail: int <- split lisp, value, "expected a pair"
  {
    break-if name = Car
    return tail
  }
  return head
}

# Numbers are equal by value, and anything else only to itself.
fn compare-values lisp: (addr lisp), left: int, right: int -> _: int {
  $equal: {
    break-if left = right
    var left-kind: int, left-n: int, left-second: int <- inspect lisp, left
    var right-kind: int, right-n: int, right-second: int <- inspect lisp, right
    {
      break-if left-kind != Number
      break-if right-kind != Number
      break-if left-n = right-n, $equal
    }
    return Nil
  }
  return True
}

fn integer-of lisp: (addr lisp), value: int -> _: int {
  var kind: int, n: int, second: int <- inspect lisp, value
  {
    break-if kind = Number
    fail lisp, "expected a number", ""
  }
  return n
}

fn calculate lisp: (addr lisp), name: int, left: int, right: int -> _: int {
  var n: int <- copy left
  {
    break-if name != Add
    n <- add right
    return n
  }
  {
    break-if name != Subtract
    n <- subtract right
    return n
  }
  {
    break-if name != Multiply
    n <- multiply right
    return n
  }
  {
    break-if right != 0
    fail lisp, "division by zero", ""
  }
  {
    # The processor refuses to divide the most negative int by -1.
    break-if right != -1
    n <- negate
    return n
  }
  n <- divide right
  return n
}
