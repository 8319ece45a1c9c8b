# Arithmetic that is now primitive, and parsers that cannot report failure.
#
# Parsing wraps at 32 bits.

# The quotient, rounded toward zero, and the remainder.
fn integer-divide dividend: int, divisor: int -> _/eax: int, _/edx: int {
  var quotient: int <- copy dividend
  quotient <- divide divisor
  var whole: int <- copy quotient
  whole <- multiply divisor
  var rest: int <- copy dividend
  rest <- subtract whole
  return quotient, rest
}

# Shifts left. A count of 0 or less changes nothing, and 32 or more gives 0.
fn repeated-shift-left n: int, count: int -> _: int {
  var result: int <- copy n
  {
    break-if count <= 0
    result <- shift-left count
    break-if count < 32
    result <- copy 0
  }
  return result
}

# Shifts right, bringing in zeros. A count of 0 or less changes nothing, and 32 or more gives 0.
fn repeated-shift-right n: int, count: int -> _: int {
  var result: int <- copy n
  {
    break-if count <= 0
    result <- shift-right count
    break-if count < 32
    result <- copy 0
  }
  return result
}

# Shifts left by whole bytes.
fn shift-left-bytes n: int, count: int -> _: int {
  {
    break-if count <= 0
    break-if n = 0
    shift-left n, 8
    decrement count
    loop
  }
  return n
}

# Appends the low byte of `n` as two hex digits.
fn append-byte-hex out: (addr stream byte), n: int {
  write-int32-hex-bits out, n, 8
}

# The value of a decimal digit. Anything else is a run-time error.
fn to-decimal-digit letter: code-point-utf8 -> _: int {
  var value: int <- copy letter
  value <- subtract '0'
  {
    break-if value u< 10
    value <- copy letter
    __fail "character %d is not a decimal digit", value, 0
  }
  return value
}

# Parses an optional `-` and decimal digits. Any other text gives 0.
fn parse-decimal-int text: (addr array byte) -> _: int {
  var start: int <- __data text
  var end: int <- __end text
  var n: int <- __parse-decimal start, end
  return n
}

# Like `parse-decimal-int`, for a slice.
fn parse-decimal-int-from-slice text: (addr slice) -> _: int {
  var range: (addr __slice) <- copy text
  var n: int <- __parse-decimal range.start, range.end
  return n
}

# Like `parse-decimal-int`, for the unread bytes less one final newline. Consumes nothing.
fn parse-decimal-int-from-stream in: (addr stream byte) -> _: int {
  var start: int, end: int <- __unread-range in
  {
    var final: byte <- stream-final in
    break-if final != '\n'
    end <- decrement
  }
  var n: int <- __parse-decimal start, end
  return n
}

# Whether `letter` is one of `0` to `9` and `a` to `f`.
fn hex-digit? letter: byte -> _: boolean {
  var value: int <- __hex-value letter
  {
    break-if value < 0
    return 1/true
  }
  return 0/false
}

# Whether a slice is not empty, and `parse-hex-int-from-slice` would accept it.
fn hex-int? text: (addr slice) -> _: boolean {
  var range: (addr __slice) <- copy text
  var empty?: boolean <- slice-empty? text
  var next: int, sign: int <- __skip-hex-prefix range.start, range.end
  {
    break-if empty?
    {
      break-if next != range.end
      return 1/true
    }
    var letter: int <- __byte-at next
    var value: int <- __hex-value letter
    next <- increment
    loop-if value >= 0
  }
  return 0/false
}

# Parses an optional `-`, an optional `0x` and lower-case hex digits. Any other
# byte is a run-time error.
fn parse-hex-int text: (addr array byte) -> _: int {
  var start: int <- __data text
  var end: int <- __end text
  var n: int <- __parse-hex start, end
  return n
}

# Like `parse-hex-int`, for a slice.
fn parse-hex-int-from-slice text: (addr slice) -> _: int {
  var range: (addr __slice) <- copy text
  var n: int <- __parse-hex range.start, range.end
  return n
}

# Points `out` at the hex numbers in `text`, which spaces separate.
fn parse-array-of-ints text: (addr array byte), out: (addr handle array int) {
  var pool: (addr allocation-descriptor) <- __heap
  __parse-hex-array pool, text, out
}

# Points `out` at the decimal numbers in `text`, which spaces separate.
fn parse-array-of-decimal-ints text: (addr array byte), out: (addr handle array int) {
  var pool: (addr allocation-descriptor) <- __heap
  __parse-decimal-array pool, text, out
}

# Returns where the digits start, and 1 or -1.
fn __skip-sign start: int, end: int -> _: int, _: int {
  {
    break-if start u>= end
    var here: (addr byte) <- copy start
    var letter: byte <- copy-byte *here
    break-if letter != '-'
    increment start
    return start, -1
  }
  return start, 1
}

fn __skip-hex-prefix start: int, end: int -> _: int, _: int {
  var next: int, sign: int <- __skip-sign start, end
  var size: int <- __distance next, end
  {
    var prefixed?: boolean <- __bytes-start-with? next, size, "0x"
    break-unless prefixed?
    next <- add 2
  }
  return next, sign
}

fn __parse-decimal start: int, end: int -> _: int {
  var next: int, sign: int <- __skip-sign start, end
  var n: int <- copy 0
  {
    break-if next u>= end
    var here: (addr byte) <- copy next
    var letter: byte <- copy-byte *here
    var digit: int <- copy letter
    digit <- subtract '0'
    {
      break-if digit u< 10
      return 0
    }
    n <- multiply 10
    n <- add digit
    next <- increment
    loop
  }
  n <- multiply sign
  return n
}

fn __parse-hex start: int, end: int -> _: int {
  var next: int, sign: int <- __skip-hex-prefix start, end
  var n: int <- copy 0
  {
    break-if next u>= end
    var here: (addr byte) <- copy next
    var letter: byte <- copy-byte *here
    var digit: int <- __from-hex letter
    n <- shift-left 4
    n <- add digit
    next <- increment
    loop
  }
  n <- multiply sign
  return n
}

# The value of a hex digit, or -1.
fn __hex-value letter: int -> _: int {
  {
    break-if letter < '0'
    break-if letter > '9'
    subtract-from letter, '0'
    return letter
  }
  {
    break-if letter < 'a'
    break-if letter > 'f'
    subtract-from letter, 'a'
    add-to letter, 10
    return letter
  }
  return -1
}

fn __from-hex letter: int -> _: int {
  var value: int <- __hex-value letter
  {
    break-if value >= 0
    var storage: (stream byte 32)
    write &storage, "invalid hex char: "
    write-int32-hex &storage, letter
    __fail-with-stream &storage
  }
  return value
}

fn __parse-hex-array pool: (addr allocation-descriptor), text: (addr array byte), out: (addr handle array int) {
  __parse-array pool, text, 16, out
}

fn __parse-decimal-array pool: (addr allocation-descriptor), text: (addr array byte), out: (addr handle array int) {
  __parse-array pool, text, 10, out
}

fn __parse-array pool: (addr allocation-descriptor), text: (addr array byte), base: int, out: (addr handle array int) {
  var count: int <- __count-words text
  var raw: (addr __handle) <- copy out
  __pool-allocate-elements pool, count, 4, raw
  var numbers: (addr array int) <- lookup *out
  var next: int <- __data text
  var end: int <- __end text
  var position: int <- copy 0
  {
    break-if position = count
    var start: int <- __skip-matching next, end, ' '
    next <- __skip-not-matching start, end, ' '
    var n: int <- __parse-decimal start, next
    {
      break-if base = 10
      n <- __parse-hex start, next
    }
    copy-to numbers[position], n
    position <- increment
    loop
  }
}

fn __count-words text: (addr array byte) -> _: int {
  var next: int <- __data text
  var end: int <- __end text
  var count: int <- copy 0
  {
    next <- __skip-matching next, end, ' '
    break-if next = end
    next <- __skip-not-matching next, end, ' '
    count <- increment
    loop
  }
  return count
}
