# Numbers, characters and strings: takes a word and gives its type and value.

# Fills in `literal` from its word. Its type is Not-found if the word does not start like one.
# The bytes of a string go at the end of the body's strings, and its value is where they start.
fn read-literal self: (addr program), literal: (addr literal) {
  var first: int <- copy self.sources.text.bytes[literal.word.start]
  copy-to literal.type, Number-type
  copy-to literal.origin, Origin-other
  {
    break-if first != '"'
    read-string self, literal
    return
  }
  {
    break-if first != '\''
    copy-to literal.origin, Origin-character
    read-character self, literal
    return
  }
  {
    break-if first = '-'
    var digit: int <- digit-value first, 10
    break-if digit != Not-found
    copy-to literal.type, Not-found
    return
  }
  read-number self, literal
}

fn refuse-literal self: (addr program), literal: (addr literal), message: (addr array byte) {
  copy-to literal.type, Refused-type
  refuse self, literal.word.start, literal.word.end, message
}

fn digit-value character: int, radix: int -> _: int {
  var value: int <- hex-digit-value character
  {
    break-if value >= radix
    return value
  }
  return Not-found
}

# `-`? (decimal | `0x` hex | float), and then any metadata after a slash.
fn read-number self: (addr program), literal: (addr literal) {
  var start: int <- copy literal.word.start
  var end: int <- find-byte self.sources.text.bytes, start, literal.word.end, '/'
  {
    break-if self.sources.text.bytes[start] = '-'
    read-magnitude self, literal, start, end, 0xffffffff
    return
  }
  start <- increment
  read-magnitude self, literal, start, end, 0x80000000
  {
    break-if literal.type != Float-type
    or-with literal.value, 0x80000000/sign
    return
  }
  negate literal.value
  break-if literal.type != Zero-type
  copy-to literal.type, Number-type
}

fn read-magnitude self: (addr program), literal: (addr literal), start: int, end: int, largest-decimal: int {
  var first: int <- copy self.sources.text.bytes[start]
  var after: int <- copy start
  after <- increment
  {
    break-if after != end
    {
      break-if first != '0'
      copy-to literal.type, Zero-type
    }
    # `-a` is -10, as it has always been.
    break-if first < 'a'
    read-digits self, literal, start, end, 16, 0xffffffff
    return
  }
  {
    break-if first != '0'
    break-if after = end
    break-if self.sources.text.bytes[after] = '.'
    {
      break-if self.sources.text.bytes[after] = 'x'
      refuse-literal self, literal, "a decimal number cannot start with 0"
      return
    }
    after <- increment
    read-digits self, literal, after, end, 16, 0xffffffff
    return
  }
  {
    var point: int <- find-byte self.sources.text.bytes, start, end, '.'
    break-if point = end
    read-float self, literal, start, point, end
    return
  }
  read-digits self, literal, start, end, 10, largest-decimal
}

# `largest` is unsigned.
fn read-digits self: (addr program), literal: (addr literal), start: int, end: int, radix: int, largest: int {
  var value: int <- copy 0
  # The largest value that can take another digit without wrapping around: 0xffffffff over the radix.
  var roomy: int <- copy 0x0fffffff
  {
    break-if radix = 16
    roomy <- copy 429496729
  }
  {
    var digit: int <- digit-value self.sources.text.bytes[start], radix
    {
      break-if digit != Not-found
      refuse-literal self, literal, "this is not a number"
      return
    }
    break-if value u> roomy
    value <- multiply radix
    value <- add digit
    break-if-carry
    break-if value u> largest
    increment start
    loop-if start < end
    copy-to literal.value, value
    return
  }
  refuse-literal self, literal, "the number does not fit in 32 bits"
}

# One code point or escape in single quotes, and then any metadata after a slash.
fn read-character self: (addr program), literal: (addr literal) {
  var text: (addr array byte) <- copy self.sources.text.bytes
  var position: int <- copy literal.word.start
  position <- increment
  {
    break-if position = literal.word.end
    var value: int <- copy text[position]
    escape-or-code-point: {
      {
        break-if value != '\\'
        value, position <- decode-escape text, position
        break escape-or-code-point
      }
      value, position <- decode-utf8 text, position
    }
    break-if value = Not-found
    var closed?: boolean <- range-is? text, position, literal.word.end, "'"
    var annotated?: boolean <- range-starts-with? text, position, literal.word.end, "'/"
    closed? <- or annotated?
    break-unless closed?
    copy-to literal.value, value
    return
  }
  refuse-literal self, literal, "this is not one character in single quotes"
}

# The code point at `position`, or Not-found if the bytes are not UTF-8; and the position after it.
fn decode-utf8 text: (addr array byte), position: int -> _: int, _: int {
  var value: int <- copy text[position]
  increment position
  {
    break-if value >= 0x80
    return value, position
  }
  # Each further byte brings six bits, and moves the marker that says whether another follows.
  var marker: int <- copy 0x40
  var smallest: int <- copy 0x110000/none
  value <- and 0x7f
  {
    var more: int <- copy value
    more <- and marker
    break-if more = 0
    break-if marker > 0x10000
    var next: int <- copy text[position]
    next <- xor 0x80
    {
      break-if next < 0x40
      return Not-found, position
    }
    increment position
    value <- xor marker
    value <- shift-left 6
    value <- or next
    smallest <- copy marker
    marker <- shift-left 5
    loop
  }
  {
    break-if value < 0x80
    break-if value < smallest
    break-if value > 0x10ffff
    var high: int <- copy value
    high <- and 0xfffff800
    break-if high = 0xd800/surrogate
    return value, position
  }
  return Not-found, position
}

# The byte that the escape at `position` stands for, or Not-found; and the position after it.
fn decode-escape text: (addr array byte), position: int -> _: int, _: int {
  increment position
  var letter: int <- copy text[position]
  increment position
  {
    var letters: (addr array byte) <- copy "ntr0\\\"'"
    var meanings: (addr array byte) <- copy "\n\t\r\0\\\"'"
    var count: int <- length letters
    var which: int <- find-byte letters, 0, count, letter
    break-if which = count
    return meanings[which], position
  }
  {
    break-if letter != 'x'
    var value: int <- hex-pair-value text, position
    break-if value = Not-found
    add-to position, 2
    return value, position
  }
  return Not-found, position
}

fn read-string self: (addr program), literal: (addr literal) {
  copy-to literal.type, String-type
  copy-to literal.value, self.body.strings.size
  var position: int <- copy literal.word.start
  position <- increment
  characters: {
    {
      break-if position < literal.word.end
      refuse-literal self, literal, "the string has no closing quote"
      return
    }
    var character: int <- copy self.sources.text.bytes[position]
    {
      break-if character = '\\'
      position <- increment
      break-if character = '"', characters
      put-byte &self.body.strings, character
      loop characters
    }
    character, position <- decode-escape self.sources.text.bytes, position
    put-byte &self.body.strings, character
    loop-if character != Not-found
    refuse-literal self, literal, "the string has an unknown escape"
  }
  break-if position = literal.word.end
  refuse-literal self, literal, "text follows the string without a space"
}
