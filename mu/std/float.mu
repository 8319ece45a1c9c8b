# Floats. Every printer spells the special values `0`, `-0`, `Inf`, `-Inf` and `NaN`.

# `top` divided by `bottom`.
fn rational top: int, bottom: int -> _: float {
  var result: float <- convert top
  var divisor: float <- convert bottom
  result <- divide divisor
  return result
}

# Stores `top` divided by `bottom`.
fn fill-in-rational out: (addr float), top: int, bottom: int {
  var result: float <- rational top, bottom
  copy-to *out, result
}

# Stores the square root of `n`.
fn fill-in-sqrt out: (addr float), n: int {
  var result: float <- convert n
  result <- square-root result
  copy-to *out, result
}

# Prints the exact value in hex, with a binary exponent: -10 is `-1.400000P03`.
fn print-float-hex screen: (addr screen), x: float {
  var storage: (stream byte 16)
  var text: (addr stream byte) <- address storage
  var bits: int <- reinterpret x
  {
    var done?: boolean <- __write-sign-or-special text, bits
    break-if done? != 0/false
    var mantissa: int, exponent: int <- __float-parts bits
    var whole: int <- copy mantissa
    whole <- shift-right __Fraction-bits
    write-int32-decimal text, whole
    write text, "."
    mantissa <- shift-left 1
    write-int32-hex-bits text, mantissa, 24
    write text, "P"
    {
      break-if exponent >= 0
      write text, "-"
      exponent <- negate
    }
    append-byte-hex text, exponent
  }
  print-stream screen, text
}

# Appends `x` in decimal, cut short and never rounded. From 0.1 up to `precision` whole
# digits it is plain, with at most three decimals: `-2.25`, `0.666`. Otherwise it has
# at most `precision` digits and an exponent: `1.00e3`, `6.25e-2`.
fn write-float-decimal-approximate out: (addr stream byte), x: float, precision: int {
  var bits: int <- reinterpret x
  __write-float out, bits, precision
}

# Prints what `write-float-decimal-approximate` writes.
fn print-float-decimal-approximate screen: (addr screen), x: float, precision: int {
  var storage: (stream byte __Most-float-digits)
  var text: (addr stream byte) <- address storage
  write-float-decimal-approximate text, x, precision
  print-stream screen, text
}

# The width of what `write-float-decimal-approximate` writes; 8 if it has an exponent.
fn float-size x: float, precision: int -> _: int {
  var storage: (stream byte __Most-float-digits)
  var text: (addr stream byte) <- address storage
  var bits: int <- reinterpret x
  {
    var scientific?: boolean <- __write-float text, bits, precision
    break-if scientific? = 0/false
    return 8
  }
  var size: int <- stream-size text
  return size
}

const __Fraction-bits 23

# The longest exact expansion has 112 digits, which leaves room for a sign and an exponent.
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

# Returns whether the text has an exponent.
fn __write-float out: (addr stream byte), bits: int, precision: int -> _: boolean {
  {
    var done?: boolean <- __write-sign-or-special out, bits
    break-if done? = 0/false
    return 0/false
  }
  var storage: (array int __Most-float-digits)
  var digits: (addr array int) <- address storage
  var count: int, decimals: int <- __expand bits, digits
  var whole: int <- copy count
  whole <- subtract decimals
  {
    break-if whole < 0
    break-if whole > precision
    __write-plain out, digits, count, decimals
    return 0/false
  }
  __write-scientific out, digits, count, precision
  whole <- decrement
  write-int32-decimal out, whole
  return 1/true
}

# Fills `digits` with the exact magnitude, lowest digit first. Returns their count,
# and how many places lie after the point; no such place is a trailing zero.
fn __expand bits: int, digits: (addr array int) -> _: int, _: int {
  var mantissa: int, exponent: int <- __float-parts bits
  exponent <- subtract __Fraction-bits
  {
    var odd: int <- copy mantissa
    odd <- and 1
    break-if odd != 0
    mantissa <- shift-right 1
    exponent <- increment
    loop
  }
  var count: int <- __multiply-digits digits, 0, 0, mantissa
  {
    break-if exponent < 0
    count <- __multiply-by-power digits, count, 2, exponent
    return count, 0
  }
  # To halve is to multiply by five and move the point.
  exponent <- negate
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
    var digit: (addr int) <- index digits, position
    var product: int <- copy *digit
    product <- multiply factor
    product <- add carry
    var tens: int <- copy product
    tens <- divide 10
    copy-to carry, tens
    tens <- multiply 10
    product <- subtract tens
    copy-to *digit, product
    position <- increment
    loop
  }
  return position
}

fn __write-plain out: (addr stream byte), digits: (addr array int), count: int, decimals: int {
  var whole: int <- copy count
  whole <- subtract decimals
  {
    break-if whole > 0
    write out, "0"
  }
  __write-float-digits out, digits, count, whole
  break-if decimals = 0
  write out, "."
  __write-float-digits out, digits, decimals, 3
}

fn __write-scientific out: (addr stream byte), digits: (addr array int), count: int, precision: int {
  __write-float-digits out, digits, count, 1
  {
    decrement count
    break-if count = 0
    break-if precision <= 1
    decrement precision
    write out, "."
    __write-float-digits out, digits, count, precision
  }
  write out, "e"
}

# Writes at most `most` digits, downwards from the one under position `above`.
fn __write-float-digits out: (addr stream byte), digits: (addr array int), above: int, most: int {
  break-if above = 0
  break-if most = 0
  decrement above
  decrement most
  var digit: (addr int) <- index digits, above
  var letter: int <- copy *digit
  letter <- add '0'
  append-byte out, letter
  loop
}
