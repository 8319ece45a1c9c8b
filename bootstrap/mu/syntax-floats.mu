# Float literals: takes decimal digits, and gives the bits of the nearest single-precision value.
#
# The number is kept exactly, as a list of decimal digits. Halving or doubling it until it is between
# 1 and 2 gives the exponent. Each further doubling then moves one bit of the fraction in front of the point.

const Smallest-exponent -126
const Fraction-bits 23
const Infinity-bits 0x7f800000
# No float has more digits before its point.
const Most-whole-digits 39

# The text from `start` up to `end` has its first point at `point`, and no sign.
fn read-float self: (addr program), literal: (addr literal), start: int, point: int, end: int {
  copy-to self.scratch.count, 0
  var whole?: boolean <- push-digits &self.scratch, self.sources.text.bytes, start, point
  var whole-digits: int <- copy self.scratch.count
  increment point
  var fraction?: boolean <- push-digits &self.scratch, self.sources.text.bytes, point, end
  {
    whole? <- and fraction?
    break-if whole?
    refuse-literal self, literal, "this is not a number"
    return
  }
  {
    break-if whole-digits > Most-whole-digits
    whole-digits <- decrement
    var bits: int <- nearest-float &self.scratch, whole-digits
    break-if bits u>= Infinity-bits
    copy-to literal.type, Float-type
    copy-to literal.value, bits
    return
  }
  refuse-literal self, literal, "the number is too large for a float"
}

# Returns whether the range is one or more digits.
fn push-digits digits: (addr int-vector), text: (addr array byte), start: int, end: int -> _: boolean {
  {
    break-if start = end
    var digit: int <- digit-value text[start], 10
    break-if digit = Not-found
    push-int digits, digit
    increment start
    loop-if start < end
    return 1/true
  }
  return 0/false
}

# `units` is the position of the digit before the point. A tie goes to the even neighbour.
fn nearest-float digits: (addr int-vector), units: int -> _: int {
  var exponent: int <- scale-to-one digits, units
  var bits: int <- copy 0
  var taken: int <- copy 0
  {
    var bit: int <- take-bit digits, units
    bits <- shift-left 1
    bits <- or bit
    taken <- increment
    loop-if taken <= Fraction-bits
  }
  {
    var half: int <- take-bit digits, units
    break-if half = 0
    var beyond-half?: boolean <- any-digit? digits, digits.count
    var odd: int <- copy bits
    odd <- and 1
    odd <- or beyond-half?
    bits <- add odd
  }
  # The leading 1 of a normal number lands in the exponent's field, and completes its bias.
  exponent <- subtract Smallest-exponent
  exponent <- shift-left Fraction-bits
  bits <- add exponent
  return bits
}

# Leaves the number below 2, and at least 1 unless it is too small for that. Returns its exponent.
fn scale-to-one digits: (addr int-vector), units: int -> _: int {
  var exponent: int <- copy 0
  halving: {
    {
      var tens?: boolean <- any-digit? digits, units
      break-if tens?
      break-if digits.items[units] < 2, halving
    }
    halve-digits digits
    exponent <- increment
    loop
  }
  {
    break-if digits.items[units] != 0
    break-if exponent = Smallest-exponent
    double-digits digits
    exponent <- decrement
    loop
  }
  return exponent
}

# Removes the 0 or 1 before the point, and brings up the next.
fn take-bit digits: (addr int-vector), units: int -> _: int {
  var bit: int <- copy digits.items[units]
  copy-to digits.items[units], 0
  double-digits digits
  return bit
}

# Whether any of the first `count` digits is not zero.
fn any-digit? digits: (addr int-vector), count: int -> _: boolean {
  {
    break-if count = 0
    decrement count
    loop-if digits.items[count] = 0
    return 1/true
  }
  return 0/false
}

fn halve-digits digits: (addr int-vector) {
  var left-over: int <- copy 0
  var position: int <- copy 0
  {
    var digit: int <- copy digits.items[position]
    left-over <- multiply 10
    digit <- add left-over
    left-over <- copy digit
    left-over <- and 1
    digit <- shift-right 1
    copy-to digits.items[position], digit
    position <- increment
    loop-if position < digits.count
  }
  break-if left-over = 0
  push-int digits, 5
}

# The number is below 1, so nothing is carried out of its first digit.
fn double-digits digits: (addr int-vector) {
  var carried: int <- copy 0
  var position: int <- copy digits.count
  {
    position <- decrement
    var digit: int <- copy digits.items[position]
    digit <- add digit
    digit <- add carried
    carried <- copy digit
    carried <- divide 10
    digit <- remainder 10
    copy-to digits.items[position], digit
    loop-if position > 0
  }
}
