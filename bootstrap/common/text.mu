# Questions about a range of text. A range runs from `start` up to, and not including, `end`.

fn byte-at text: (addr array byte), position: int -> _: int {
  var bytes: (addr array byte) <- copy text
  var at: int <- copy position
  var source: (addr byte) <- index bytes, at
  var value: byte <- copy-byte *source
  return value
}

fn range-is? text: (addr array byte), start: int, end: int, expected: (addr array byte) -> _: boolean {
  var string: (addr array byte) <- copy expected
  var size: int <- length string
  subtract-from end, size
  {
    break-if start != end
    var same?: boolean <- range-equal? text, start, string, 0, size
    return same?
  }
  return 0/false
}

fn range-starts-with? text: (addr array byte), start: int, end: int, prefix: (addr array byte) -> _: boolean {
  var string: (addr array byte) <- copy prefix
  var size: int <- length string
  subtract-from end, size
  {
    break-if start > end
    var same?: boolean <- range-equal? text, start, string, 0, size
    return same?
  }
  return 0/false
}

fn range-ends-with? text: (addr array byte), start: int, end: int, suffix: (addr array byte) -> _: boolean {
  var string: (addr array byte) <- copy suffix
  var size: int <- length string
  subtract-from end, size
  {
    break-if start > end
    var same?: boolean <- range-equal? text, end, string, 0, size
    return same?
  }
  return 0/false
}

# The value of a hex digit in either case, or Not-found.
fn hex-digit-value character: int -> _: int {
  var value: int <- copy character
  value <- subtract '0'
  {
    compare value, 9
    break-if-addr>
    return value
  }
  value <- copy character
  value <- or 0x20/lower-case
  value <- subtract 'a'
  {
    compare value, 5
    break-if-addr>
    value <- add 10
    return value
  }
  return Not-found
}

# The value of the two hex digits at `position`, or Not-found.
fn hex-pair-value text: (addr array byte), position: int -> _: int {
  {
    var character: int <- byte-at text, position
    var high: int <- hex-digit-value character
    break-if high = Not-found
    increment position
    character <- byte-at text, position
    var low: int <- hex-digit-value character
    break-if low = Not-found
    high <- shift-left 4
    high <- or low
    return high
  }
  return Not-found
}
