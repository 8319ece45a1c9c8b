# Parsing numbers.
#
# Each parser gives the number and true, or 0 and false. All of the text must be the number, with no white space.

# Parses an optional sign and decimal digits. A number that does not fit in an int is a failure.
fn parse-int text: (addr array byte) -> _: int, _: boolean {
  var n: int, valid?: boolean <- parse-int-in-base text, 10
  return n, valid?
}

# Like `parse-int`, in a base from 2 to 36, with no prefix. Letters of either case are the digits from 10 on.
fn parse-int-in-base text: (addr array byte), base: int -> _: int, _: boolean {
  {
    var above-two: int <- copy base
    above-two <- subtract 2
    break-if above-two u<= 34
    __fail "there is no base %d", base, 0
  }
  var start: int, end: int <- __bounds-unless-null text
  var n: int, valid?: boolean <- __parse-int start, end, base
  return n, valid?
}

# Like `parse-int`, for a slice.
fn parse-int-from-slice text: (addr slice) -> _: int, _: boolean {
  var start: int, end: int <- __slice-bytes text
  end <- add start
  var n: int, valid?: boolean <- __parse-int start, end, 10
  return n, valid?
}

# Like `parse-int`, for the unread part of a stream. Consumes nothing.
fn parse-int-from-stream in: (addr stream byte) -> _: int, _: boolean {
  var start: int, end: int <- __unread-range in
  var n: int, valid?: boolean <- __parse-int start, end, 10
  return n, valid?
}

# Parses an optional sign, decimal digits with an optional point, and an optional exponent: `-2.5`, `.5`, `6e-3`. Gives the
# nearest float, or the even one of two. A number too large for a float is a failure. `Inf` and `NaN` stand for themselves.
fn parse-float text: (addr array byte) -> _: float, _: boolean {
  var start: int, end: int <- __bounds-unless-null text
  var x: float, valid?: boolean <- __parse-float start, end
  return x, valid?
}

# Like `parse-float`, for a slice.
fn parse-float-from-slice text: (addr slice) -> _: float, _: boolean {
  var start: int, end: int <- __slice-bytes text
  end <- add start
  var x: float, valid?: boolean <- __parse-float start, end
  return x, valid?
}

# Like `parse-float`, for the unread part of a stream. Consumes nothing.
fn parse-float-from-stream in: (addr stream byte) -> _: float, _: boolean {
  var start: int, end: int <- __unread-range in
  var x: float, valid?: boolean <- __parse-float start, end
  return x, valid?
}

# Returns where the text goes on after any sign, and 1 if that is a minus.
fn __parse-sign start: int, end: int -> _: int, _: int {
  {
    break-if start = end
    var here: (addr byte) <- copy start
    var letter: byte <- copy-byte *here
    {
      break-if letter != '-'
      increment start
      return start, 1
    }
    break-if letter != '+'
    increment start
  }
  return start, 0
}

fn __parse-int start: int, end: int, base: int -> _: int, _: boolean {
  var first: int, minus: int <- __parse-sign start, end
  var most: int <- copy 0x7fffffff
  most <- add minus
  var n: int, valid?: boolean <- __parse-digits first, end, base, most
  {
    break-if minus = 0
    n <- negate
  }
  return n, valid?
}

# Parses one or more digits, whose value without sign is at most `most`, itself at most 2^31.
fn __parse-digits start: int, end: int, base: int, most: int -> _: int, _: boolean {
  var n: int <- copy 0
  var next: int <- copy start
  {
    break-if next = end
    var here: (addr byte) <- copy next
    var letter: byte <- copy-byte *here
    var digit: int <- copy letter
    digit <- subtract '0'
    {
      break-if digit u< 10
      digit <- __letter-value letter
    }
    break-if digit >= base
    {
      # Below this no base can make the product wrap around.
      break-if n u< 0x3000000
      var fits?: boolean <- __product-fits? n, base
      break-if fits?
      return 0, 0/false
    }
    n <- multiply base
    n <- add digit
    break-if n u> most
    next <- increment
    loop-if next != end
    return n, 1/true
  }
  return 0, 0/false
}

# Whether `n`, without sign, times `base` is at most 2^31.
fn __product-fits? n: int, base: int -> _: boolean {
  var limit: int <- copy 0x80000000
  limit <- divide base
  limit <- negate
  {
    break-if n u<= limit
    return 0/false
  }
  return 1/true
}

# The value of a letter as a digit, or more than any base if it is none.
fn __letter-value letter: int -> _: int {
  or-with letter, 0x20/lower-case
  subtract-from letter, 'a'
  {
    break-if letter u< 26
    return 0xff
  }
  add-to letter, 10
  return letter
}

# The number is the digits, lowest first, times 10^exponent, and a little more if `inexact?`.
type __decimal {
  count: int
  exponent: int
  inexact?: boolean
}

# No point halfway between two floats has more digits, so later ones matter only by being there.
const __Digits-that-matter 120

# Room for those digits times any power of two that brings a float's range to that of an int.
const __Most-scaled-digits 256
const __Infinity-bits 0x7f800000
const __NaN-bits 0x7fc00000
const __Not-a-number -1

fn __parse-float start: int, end: int -> _: float, _: boolean {
  var first: int, minus: int <- __parse-sign start, end
  var bits: int
  var magnitude: int <- __parse-magnitude first, end
  var valid?: boolean <- copy 0/false
  {
    break-if magnitude = __Not-a-number
    minus <- shift-left 31
    magnitude <- or minus
    copy-to bits, magnitude
    valid? <- copy 1/true
  }
  var x: float <- reinterpret bits
  return x, valid?
}

# The bits of a float that has no sign, or `__Not-a-number`.
fn __parse-magnitude start: int, end: int -> _: int {
  var size: int <- copy end
  size <- subtract start
  {
    var infinite?: boolean <- __bytes-equal-string? start, size, "Inf"
    break-unless infinite?
    return __Infinity-bits
  }
  {
    var undefined?: boolean <- __bytes-equal-string? start, size, "NaN"
    break-unless undefined?
    return __NaN-bits
  }
  var __decimal: __decimal
  var digits: (array int __Most-scaled-digits)
  {
    var next: int <- __parse-significand start, end, &__decimal, &digits
    break-if next = 0
    var exponent: int, valid?: boolean <- __parse-exponent next, end
    break-unless valid?
    add-to __decimal.exponent, exponent
    var bits: int <- __nearest-float &__decimal, &digits
    break-if bits >= __Infinity-bits
    return bits
  }
  return __Not-a-number
}

# Returns where the digits and their point end, or 0 if there is no digit.
fn __parse-significand start: int, end: int, number: (addr __decimal), digits: (addr array int) -> _: int {
  var after-point: int <- copy 0
  var any?: boolean <- copy 0/false
  {
    break-if start = end
    var digit: int <- __byte-at start
    {
      break-if digit != '.'
      break-if after-point != 0
      after-point <- increment
      increment start
      digit <- copy End-of-input
    }
    loop-if digit = End-of-input
    digit <- subtract '0'
    break-if digit u>= 10
    any? <- copy 1/true
    increment start
    subtract-from number.exponent, after-point
    __add-digit number, digits, digit
    loop
  }
  __reverse-digits digits, number.count
  {
    break-if any?
    return 0
  }
  return start
}

# The digits are highest first for now, with no zeros before them.
fn __add-digit number: (addr __decimal), digits: (addr array int), digit: int {
  {
    break-if number.count < __Digits-that-matter
    increment number.exponent
    or-with number.inexact?, digit
    return
  }
  copy-to digits[number.count], digit
  or-with digit, number.count
  break-if digit = 0
  increment number.count
}

fn __reverse-digits digits: (addr array int), count: int {
  var position: int <- copy 0
  {
    decrement count
    break-if position >= count
    var kept: int <- copy digits[position]
    copy-to digits[position], digits[count]
    copy-to digits[count], kept
    position <- increment
    loop
  }
}

# No text is the exponent 0. One too large for any float to survive is cut down, so that sums with it do not wrap.
fn __parse-exponent start: int, end: int -> _: int, _: boolean {
  {
    break-if start != end
    return 0, 1/true
  }
  var letter: int <- __byte-at start
  letter <- or 0x20/lower-case
  increment start
  var next: int, minus: int <- __parse-sign start, end
  var exponent: int <- copy 0
  {
    break-if letter != 'e'
    break-if next = end
    var digit: int <- __byte-at next
    digit <- subtract '0'
    break-if digit u>= 10
    exponent <- __minimum exponent, 100000000
    exponent <- multiply 10
    exponent <- add digit
    next <- increment
    loop-if next != end
    {
      break-if minus = 0
      exponent <- negate
    }
    return exponent, 1/true
  }
  return 0, 0/false
}

# The bits of the nearest float, or at least those of infinity. This scales the number, exactly, by a power of two
# that leaves it from 25 to 31 bits before the point.
fn __nearest-float number: (addr __decimal), digits: (addr array int) -> _: int {
  # The number is at least 10^order, and less than ten times that.
  var order: int <- copy number.count
  order <- add number.exponent
  order <- decrement
  {
    break-if number.count = 0
    break-if order < -46
    {
      break-if order <= 38
      return __Infinity-bits
    }
    var scale: int <- copy order
    scale <- multiply 217706/log2-of-ten-times-65536
    scale <- shift-right-signed 16
    scale <- negate
    scale <- add 26
    __scale-decimal number, digits, scale
    var whole: int <- __whole-part number, digits
    var bits: int <- __round-to-float whole, scale, number.inexact?
    return bits
  }
  return 0
}

# Multiplies by 2^scale.
fn __scale-decimal number: (addr __decimal), digits: (addr array int), scale: int {
  var base: int <- copy 2
  {
    # To halve is to multiply by five and move the point.
    break-if scale >= 0
    base <- copy 5
    add-to number.exponent, scale
    negate scale
  }
  var count: int <- __multiply-by-power digits, number.count, base, scale
  copy-to number.count, count
}

# What lies before the point. Anything after it makes the number inexact.
fn __whole-part number: (addr __decimal), digits: (addr array int) -> _: int {
  var whole: int <- copy 0
  var point: int <- copy number.exponent
  point <- negate
  var position: int <- copy number.count
  {
    position <- decrement
    break-if position < point
    whole <- multiply 10
    loop-if position < 0
    whole <- add digits[position]
    loop
  }
  {
    break-if position < 0
    or-with number.inexact?, digits[position]
    position <- decrement
    loop
  }
  return whole
}

# The bits of the float nearest to `whole` / 2^scale, which has more bits than a float does.
fn __round-to-float whole: int, scale: int, inexact?: boolean -> _: int {
  # One less than the field of the exponent, since a normal float's leading bit is added to it.
  var exponent: int <- copy 150/bias-and-fraction-bits
  exponent <- subtract scale
  # Shift until one bit more than a float's is left, and the exponent is at least that of the smallest floats.
  shifting: {
    {
      break-if exponent < 0
      break-if whole < 0x2000000, shifting
    }
    var lost: int <- copy whole
    lost <- and 1
    or-with inexact?, lost
    shift-right whole, 1
    exponent <- increment
    loop
  }
  {
    break-if exponent < 254
    return __Infinity-bits
  }
  var half: int <- copy whole
  half <- and 1
  shift-right whole, 1
  {
    # A tie goes to the even float.
    break-if inexact?
    half <- and whole
  }
  exponent <- shift-left __Fraction-bits
  exponent <- add whole
  exponent <- add half
  return exponent
}
