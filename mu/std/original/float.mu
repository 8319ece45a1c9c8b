# Making floats from ints, and writing them cut short.
#
# The special values are spelled `0`, `-0`, `Inf`, `-Inf` and `NaN`.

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

# Appends `x` in decimal, cut short and never rounded. From 0.1 up to `precision` whole
# digits it is plain, with at most three decimals: `-2.25`, `0.666`. Otherwise it has
# at most `precision` digits and an exponent: `1.00e3`, `6.25e-2`.
fn write-float-decimal-approximate out: (addr stream byte), x: float, precision: int {
  var bits: int <- reinterpret x
  __write-float out, bits, precision
}

# The width of what `write-float-decimal-approximate` writes; 8 if it has an exponent.
fn float-size x: float, precision: int -> _: int {
  var storage: (stream byte __Most-float-digits)
  var bits: int <- reinterpret x
  {
    var scientific?: boolean <- __write-float &storage, bits, precision
    break-unless scientific?
    return 8
  }
  var size: int <- stream-size &storage
  return size
}

# Returns whether the text has an exponent.
fn __write-float out: (addr stream byte), bits: int, precision: int -> _: boolean {
  {
    var done?: boolean <- __write-sign-or-special out, bits
    break-unless done?
    return 0/false
  }
  var storage: (array int __Most-float-digits)
  var count: int, decimals: int <- __expand bits, &storage
  var whole: int <- copy count
  whole <- subtract decimals
  {
    break-if whole < 0
    break-if whole > precision
    __write-plain out, &storage, count, decimals
    return 0/false
  }
  __write-scientific out, &storage, count, precision
  whole <- decrement
  write-int32-decimal out, whole
  return 1/true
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
