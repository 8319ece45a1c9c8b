# Integers and arrays of them.

# The magnitude of `n`. The most negative int stays as it is.
fn abs n: int -> _: int {
  {
    break-if n >= 0
    negate n
  }
  return n
}

# How many bytes `write-int32-decimal` writes for `n`.
fn decimal-size n: int -> _: int {
  var __digits: __digits
  var from: int, size: int <- __format-decimal n, &__digits
  return size
}

# Whether `letter` is one of `0` to `9`.
fn decimal-digit? letter: code-point-utf8 -> _: boolean {
  {
    break-if letter < '0'
    break-if letter > '9'
    return 1/true
  }
  return 0/false
}

# Whether two arrays have the same length and elements.
fn array-equal? left: (addr array int), right: (addr array int) -> _: boolean {
  var ours: (addr array byte) <- copy left
  var theirs: (addr array byte) <- copy right
  var equal?: boolean <- string-equal? ours, theirs
  return equal?
}

fn __minimum a: int, b: int -> _: int {
  {
    break-if a <= b
    return b
  }
  return a
}

fn __maximum a: int, b: int -> _: int {
  {
    break-if a >= b
    return b
  }
  return a
}

# -1, 0 or 1, as `a` is less than, equal to or greater than `b`.
fn __order a: int, b: int -> _: int {
  {
    break-if a >= b
    return -1
  }
  {
    break-if a = b
    return 1
  }
  return 0
}
