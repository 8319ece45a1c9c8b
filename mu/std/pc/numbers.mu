# Small things with numbers.

# -1, 0 or 1.
fn sgn n: int -> _: int {
  var sign: int <- __clamp n, -1, 1
  return sign
}

# The lesser of two ints.
fn minimum one: int, other: int -> _: int {
  var least: int <- __minimum one, other
  return least
}

# The greater of two ints.
fn maximum one: int, other: int -> _: int {
  var greatest: int <- __maximum one, other
  return greatest
}

# What a division leaves, with the sign of the dividend.
fn remainder dividend: int, divisor: int -> _: int {
  var quotient: int, rest: int <- integer-divide dividend, divisor
  return rest
}

# A count below 1 changes nothing, and one above 31 gives 0.
fn shift-left-by n: int, count: int -> _: int {
  var bits: int <- __clamp count, 0, 32
  var shifted: int <- repeated-shift-left n, bits
  return shifted
}

# Likewise. Zeros come in from the left.
fn shift-right-by n: int, count: int -> _: int {
  var bits: int <- __clamp count, 0, 32
  var shifted: int <- repeated-shift-right n, bits
  return shifted
}

# Zeroes the lowest `count` bits.
fn clear-lowest-bits n: (addr int), count: int {
  var mask: int <- shift-left-by -1, count
  and-with *n, mask
}

# Divides and rounds up, in single precision.
fn scale-down-and-round-up n: int, divisor: int -> _/ecx: int {
  add-to n, divisor
  decrement n
  var exact: float <- rational n, divisor
  var quotient: int <- truncate exact
  return quotient
}

# The number after `previous`, in a sequence below 65537 that looks random.
fn next-random previous: int -> _/edi: int {
  var n: int <- copy previous
  n <- multiply 75
  n <- add 74
  n <- remainder 65537
  return n
}

# Reads all of a stream as an optional `-`, digits, and optionally a point and more digits. Anything else is a run-time error.
fn parse-float-decimal in: (addr stream byte) -> _/xmm1: float {
  rewind-stream in
  var sign: float <- copy 1.0
  {
    var first: int <- peek-next-byte in
    break-if first != '-'
    sign <- copy -1.0
    first <- next-byte in
  }
  var sum: float <- copy 0.0
  {
    var letter: int <- next-byte in
    break-if letter = End-of-input
    break-if letter = '.'
    var digit: float <- __digit-as-float letter
    sum <- multiply 10.0
    sum <- add digit
    loop
  }
  var weight: float <- copy 1.0
  {
    var letter: int <- next-byte in
    break-if letter = End-of-input
    var digit: float <- __digit-as-float letter
    weight <- divide 10.0
    digit <- multiply weight
    sum <- add digit
    loop
  }
  sum <- multiply sign
  return sum
}

# Moves the elements from `start` up to `end` so that they begin at `target`, which must not be further on.
fn slide-up items: (addr array int), start: int, end: int, target: int {
  {
    break-if target <= start
    __fail "cannot slide up from %d to %d", start, target
  }
  {
    break-if start >= end
    copy-to items[target], items[start]
    increment start
    increment target
    loop
  }
}

# The same to a `target` that must not be earlier.
fn slide-down items: (addr array int), start: int, end: int, target: int {
  {
    break-if target >= start
    __fail "cannot slide down from %d to %d", start, target
  }
  add-to target, end
  subtract-from target, start
  {
    break-if end <= start
    decrement end
    decrement target
    copy-to items[target], items[end]
    loop
  }
}

# The position of the first element that is `value`, or else that of the last element.
fn find-slide-down-slot-in-array items: (addr array int), value: int -> _/ecx: int {
  var last: int <- length items
  last <- decrement
  var position: int <- copy 0
  {
    break-if position >= last
    break-if items[position] = value
    position <- increment
    loop
  }
  return position
}

fn __digit-as-float letter: int -> _: float {
  subtract-from letter, '0'
  {
    break-if letter u<= 9
    __fail "this is not a decimal number", 0, 0
  }
  var digit: float <- convert letter
  return digit
}

# One row of a table: `result` if `value` is `wanted`, and otherwise what the rows before gave.
fn __choose so-far: int, value: int, wanted: int, result: int -> _: int {
  {
    break-if value != wanted
    return result
  }
  return so-far
}

fn __clamp n: int, least: int, greatest: int -> _: int {
  var result: int <- __minimum n, greatest
  result <- __maximum result, least
  return result
}
