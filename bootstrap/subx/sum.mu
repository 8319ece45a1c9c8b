# Works out a sum, or a single term.
#
#   sum  = "[" term {operator term} "]"
#   term = number | character | name | sum

const Deepest-sum 64
const Longest-shift 31

# The value of some of the current line, which may name only constants.
fn evaluate-amount self: (addr assembler), start: int, end: int, out: (addr wide) {
  var sum-reader: sum-reader
  copy-to sum-reader.time, While-assembling
  copy-to sum-reader.line, self.line-start
  evaluate self, &sum-reader, start, end, out
}

fn evaluate self: (addr assembler), reader: (addr sum-reader), start: int, end: int, out: (addr wide) {
  copy-to reader.token-end, start
  copy-to reader.end, end
  skip-token self, reader
  read-term self, reader, 0, out
  break-if reader.start = reader.end
  fail-sum self, reader, "something comes after the end of this sum"
}

fn skip-token self: (addr assembler), reader: (addr sum-reader) {
  var start: int, end: int <- next-sum-token self.sources.text.bytes, reader.token-end, reader.end
  copy-to reader.start, start
  copy-to reader.token-end, end
}

fn token-is? self: (addr assembler), reader: (addr sum-reader), expected: (addr array byte) -> _: boolean {
  var same?: boolean <- range-is? self.sources.text.bytes, reader.start, reader.token-end, expected
  return same?
}

# While linking, the error is only noted, and the rest of the sum is skipped.
fn fail-sum self: (addr assembler), reader: (addr sum-reader), message: (addr array byte) {
  {
    break-if reader.time = While-linking
    refuse-at self, reader.line, message
  }
  {
    break-if reader.failed?
    note-link-error self, reader.line, message
  }
  stop-reading reader
}

fn stop-reading reader: (addr sum-reader) {
  copy-to reader.failed?, 1/true
  copy-to reader.start, reader.end
  copy-to reader.token-end, reader.end
}

# How tightly the next token binds, as in C, or 0 if it is no operator.
fn token-precedence self: (addr assembler), reader: (addr sum-reader) -> _: int {
  var precedence: int <- copy 1
  {
    var found?: boolean <- token-is? self, reader, "&"
    break-if found?
    precedence <- increment
    found? <- one-of? self.sources.text.bytes, reader.start, reader.token-end, "<< >>"
    break-if found?
    precedence <- increment
    found? <- one-of? self.sources.text.bytes, reader.start, reader.token-end, "+ -"
    break-if found?
    precedence <- increment
    found? <- token-is? self, reader, "*"
    break-if found?
    precedence <- copy 0
  }
  return precedence
}

fn read-term self: (addr assembler), reader: (addr sum-reader), depth: int, out: (addr wide) {
  var start: int <- copy reader.start
  var end: int <- copy reader.token-end
  var open?: boolean <- token-is? self, reader, "["
  var close?: boolean <- token-is? self, reader, "]"
  var precedence: int <- token-precedence self, reader
  skip-token self, reader
  {
    break-if start = end
    break-if close?
    break-if precedence != 0
    {
      break-if open?
      evaluate-atom self, reader, start, end, out
      return
    }
    break-if depth = Deepest-sum
    increment depth
    read-operations self, reader, 0, depth, out
    close? <- token-is? self, reader, "]"
    break-unless close?
    skip-token self, reader
    return
  }
  fail-sum self, reader, "a sum joins terms by `+ - * << >> &`, with a blank on each side"
}

# Reads a term, and then each operation that binds more tightly than `floor`.
fn read-operations self: (addr assembler), reader: (addr sum-reader), floor: int, depth: int, out: (addr wide) {
  var wide: wide
  read-term self, reader, depth, out
  {
    var precedence: int <- token-precedence self, reader
    break-if precedence <= floor
    var operator: int <- copy self.sources.text.bytes[reader.start]
    skip-token self, reader
    read-operations self, reader, precedence, depth, &wide
    var valid?: boolean <- apply-operator out, operator, &wide
    loop-if valid?
    fail-sum self, reader, "a value in this sum is out of range"
  }
}

# `operator` is its first byte.
fn apply-operator left: (addr wide), operator: int, right: (addr wide) -> _: boolean {
  var valid?: boolean <- copy 1/true
  {
    break-if operator != '-'
    negate-wide right
    copy-to operator, '+'
  }
  {
    break-if operator != '+'
    valid? <- add-wide left, right
    return valid?
  }
  applied: {
    {
      break-if operator != '*'
      valid? <- multiply-wide-by left, right
      break applied
    }
    {
      break-if operator != '&'
      valid? <- mask-wide left, right
      break applied
    }
    valid? <- wide-within? right, 0, Longest-shift
    break-unless valid?
    {
      break-if operator != '<'
      valid? <- shift-wide-left left, right.low
      break applied
    }
    shift-wide-right left, right.low
  }
  copy-to left.weight, 0
  return valid?
}

fn evaluate-atom self: (addr assembler), reader: (addr sum-reader), start: int, end: int, out: (addr wide) {
  {
    var number?: boolean <- number-like? self.sources.text.bytes, start, end
    break-unless number?
    number? <- parse-wide self.sources.text.bytes, start, end, out
    {
      break-if number?
      fail-sum self, reader, "expected a hex number of at most 32 bits"
    }
    return
  }
  {
    var value: int, character-end: int <- character-at self.sources.text.bytes, start
    break-if character-end != end
    set-wide out, value, 0
    return
  }
  {
    break-if reader.time != While-linking
    var found?: boolean <- evaluate-label self, reader, start, end, out
    break-unless found?
    return
  }
  var id: int <- find-constant self, start, end
  {
    break-if id = Not-found
    evaluate-constant self, reader, id, out
    return
  }
  {
    break-if reader.time = While-linking
    fail-sum self, reader, "this sum may name only constants"
  }
  fail-sum self, reader, "this sum names something that is not defined here"
}

# Returns whether there is such a label.
fn evaluate-label self: (addr assembler), reader: (addr sum-reader), start: int, end: int, out: (addr wide) -> _: boolean {
  var named: int <- intern-label self, start, end
  var label: int <- label-seen-from self, named, reader.function
  var target: (addr place) <- copy &self.labels[label]
  {
    break-unless target.defined?
    var value: int <- address-of self, target.segment, target.offset
    set-wide out, value, 0
    copy-to out.weight, 1
    return 1/true
  }
  target <- copy &self.labels[named]
  {
    break-unless target.repeated?
    stop-reading reader  # that is the error to report
  }
  return 0/false
}

# Reads an optional `-`, an optional `0x` and hex digits. Returns false for anything else, and for more than 32 bits.
fn parse-wide text: (addr array byte), start: int, end: int, out: (addr wide) -> _: boolean {
  var initial: int <- copy text[start]
  {
    break-if initial != '-'
    increment start
  }
  var magnitude: int, valid?: boolean <- parse-magnitude text, start, end
  set-wide out, magnitude, 0
  {
    break-if initial != '-'
    negate-wide out
  }
  return valid?
}
