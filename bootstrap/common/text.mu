# Questions about a range of text. A range runs from `start` up to, and not including, `end`.

fn range-is? text: (addr array byte), start: int, end: int, expected: (addr array byte) -> _: boolean {
  var size: int <- length expected
  subtract-from end, size
  {
    break-if start != end
    var same?: boolean <- range-equal? text, start, expected, 0, size
    return same?
  }
  return 0/false
}

fn range-starts-with? text: (addr array byte), start: int, end: int, prefix: (addr array byte) -> _: boolean {
  var size: int <- length prefix
  subtract-from end, size
  {
    break-if start > end
    var same?: boolean <- range-equal? text, start, prefix, 0, size
    return same?
  }
  return 0/false
}

fn range-ends-with? text: (addr array byte), start: int, end: int, suffix: (addr array byte) -> _: boolean {
  var size: int <- length suffix
  subtract-from end, size
  {
    break-if start > end
    var same?: boolean <- range-equal? text, end, suffix, 0, size
    return same?
  }
  return 0/false
}

# The value of a hex digit in either case, or Not-found.
fn hex-digit-value character: int -> _: int {
  var value: int <- copy character
  value <- subtract '0'
  {
    break-if value u> 9
    return value
  }
  value <- copy character
  value <- or 0x20/lower-case
  value <- subtract 'a'
  {
    break-if value u> 5
    value <- add 10
    return value
  }
  return Not-found
}

# The value of the two hex digits at `position`, or Not-found.
fn hex-pair-value text: (addr array byte), position: int -> _: int {
  {
    var character: int <- copy text[position]
    var high: int <- hex-digit-value character
    break-if high = Not-found
    increment position
    character <- copy text[position]
    var low: int <- hex-digit-value character
    break-if low = Not-found
    high <- shift-left 4
    high <- or low
    return high
  }
  return Not-found
}
