# The functions that are there from the start. Arithmetic wraps at 32 bits.

fn apply-builtin lisp: (addr lisp), name: int, arguments: (addr cell), out: (addr handle cell) {
  {
    break-if name < Car
    expect-length lisp, arguments, 1, "expected one argument"
    examine-pair lisp, name, arguments.first, out
    return
  }
  expect-length lisp, arguments, 2, "expected two arguments"
  {
    break-if name != Cons
    cons arguments.first, arguments.second.first, out
    return
  }
  var left: (addr cell) <- copy arguments.first
  var right: (addr cell) <- copy arguments.second.first
  {
    break-if name != Equal
    var same?: boolean <- same-value? left, right
    truth lisp, same?, out
    return
  }
  expect lisp, left, Number, "expected a number"
  expect lisp, right, Number, "expected a number"
  {
    break-if name != Less
    var less?: boolean <- less? left.number, right.number
    truth lisp, less?, out
    return
  }
  var n: int <- calculate lisp, name, left.number, right.number
  new-atom Number, n, out
}

# Gives `t` or nil.
fn truth lisp: (addr lisp), true?: boolean, out: (addr handle cell) {
  clear-object out
  break-unless true?
  copy-handle lisp.symbols[True], out
}

# `pair?`, `car` or `cdr`.
fn examine-pair lisp: (addr lisp), name: int, value: (addr cell), out: (addr handle cell) {
  {
    break-if name != Is-pair
    var kind: int <- kind-of value
    truth lisp, 0/false, out
    {
      break-if kind != Pair
      truth lisp, 1/true, out
    }
    return
  }
  expect lisp, value, Pair, "expected a pair"
  {
    break-if name = Car
    copy-handle value.second, out
    return
  }
  copy-handle value.first, out
}

# Numbers are equal by value, and anything else only to itself.
fn same-value? left: (addr cell), right: (addr cell) -> _: boolean {
  same: {
    break-if left = right
    var left-kind: int <- kind-of left
    var right-kind: int <- kind-of right
    {
      break-if left-kind != Number
      break-if right-kind != Number
      break-if left.number = right.number, same
    }
    return 0/false
  }
  return 1/true
}

fn less? left: int, right: int -> _: boolean {
  {
    break-if left < right
    return 0/false
  }
  return 1/true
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
