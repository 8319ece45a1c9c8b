# The exact decimal expansion of a float, for the routines that write one.

const __Fraction-bits 23

# The longest exact expansion has 114 digits, which leaves room for a sign and an exponent.
const __Most-float-digits 128

# The magnitude is mantissa * 2^(exponent - 23).
fn __float-parts bits: int -> _: int, _: int {
  var mantissa: int <- copy bits
  mantissa <- and 0x7fffff
  var exponent: int <- copy bits
  exponent <- shift-right __Fraction-bits
  exponent <- and 0xff
  {
    break-if exponent != 0
    return mantissa, -126
  }
  mantissa <- or 0x800000
  exponent <- subtract 127
  return mantissa, exponent
}

# Returns whether that was all there is to write.
fn __write-sign-or-special out: (addr stream byte), bits: int -> _: boolean {
  var magnitude: int <- copy bits
  magnitude <- and 0x7fffffff
  {
    break-if magnitude <= 0x7f800000/infinity
    write out, "NaN"
    return 1/true
  }
  {
    break-if bits >= 0
    write out, "-"
  }
  {
    break-if magnitude != 0x7f800000/infinity
    write out, "Inf"
    return 1/true
  }
  {
    break-if magnitude != 0
    write out, "0"
    return 1/true
  }
  return 0/false
}

# Fills `digits` with the exact magnitude, lowest digit first. Returns their count,
# and how many places lie after the point; no such place is a trailing zero.
fn __expand bits: int, digits: (addr array int) -> _: int, _: int {
  var mantissa: int, exponent: int <- __float-parts bits
  {
    var odd: int <- copy mantissa
    odd <- and 1
    break-if odd != 0
    mantissa <- shift-right 1
    exponent <- increment
    loop
  }
  var count: int, places: int <- __expand-exactly mantissa, exponent, digits
  return count, places
}

# As `__expand`, for the parts that `__float-parts` gives, but with any trailing zeros.
fn __expand-exactly mantissa: int, exponent: int, digits: (addr array int) -> _: int, _: int {
  subtract-from exponent, __Fraction-bits
  var count: int <- __multiply-digits digits, 0, 0, mantissa
  {
    break-if exponent < 0
    count <- __multiply-by-power digits, count, 2, exponent
    return count, 0
  }
  # To halve is to multiply by five and move the point.
  negate exponent
  count <- __multiply-by-power digits, count, 5, exponent
  return count, exponent
}

# Multiplies by as large a power at a time as a digit's product and carry have room for.
fn __multiply-by-power digits: (addr array int), count: int, base: int, exponent: int -> _: int {
  var new-count: int <- copy count
  {
    break-if exponent = 0
    var factor: int <- copy 1
    {
      factor <- multiply base
      decrement exponent
      break-if exponent = 0
      loop-if factor < 0x2000000
    }
    new-count <- __multiply-digits digits, new-count, factor, 0
    loop
  }
  return new-count
}

# Multiplies by `factor`, adds `carry`, and returns the new count of digits.
fn __multiply-digits digits: (addr array int), count: int, factor: int, carry: int -> _: int {
  var position: int <- copy 0
  {
    {
      break-if position < count
      break-if carry != 0
      return position
    }
    var product: int <- copy digits[position]
    product <- multiply factor
    product <- add carry
    var tens: int <- copy product
    tens <- divide 10
    copy-to carry, tens
    tens <- multiply 10
    product <- subtract tens
    copy-to digits[position], product
    position <- increment
    loop
  }
  return position
}

# Writes at most `most` digits, downwards from the one under position `above`.
fn __write-float-digits out: (addr stream byte), digits: (addr array int), above: int, most: int {
  break-if above = 0
  break-if most = 0
  decrement above
  decrement most
  var letter: int <- copy digits[above]
  letter <- add '0'
  append-byte out, letter
  loop
}
