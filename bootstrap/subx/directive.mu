# The lines that start with a keyword. Each function looks at the current word, and returns whether it is one of its own.

fn assemble-directive self: (addr assembler) -> _: boolean {
  var found?: boolean <- copy 1/true
  found: {
    {
      # Most lines start with an opcode.
      var size: int <- copy self.word.datum-end
      size <- subtract self.word.start
      break-if size != 2
      return 0/false
    }
    {
      var bytes?: boolean <- word-is? self, "bytes"
      break-unless bytes?
      assemble-data-words self
      break found
    }
    {
      var text?: boolean <- word-is? self, "text"
      break-unless text?
      assemble-text self
      break found
    }
    found? <- assemble-padding self, "reserve", Reserve
    break-if found?
    found? <- assemble-padding self, "align", Align
    break-if found?
    found? <- assemble-padding self, "pad-to", Pad-to
    break-if found?
    found? <- assemble-global-directive self
  }
  return found?
}

# These may come before the first header.
fn assemble-global-directive self: (addr assembler) -> _: boolean {
  {
    var constant?: boolean <- word-is? self, "const"
    break-unless constant?
    return 1/true
  }
  {
    var macro?: boolean <- word-is? self, "macro"
    break-unless macro?
    refuse-line self, "a macro cannot define another"
  }
  var bits?: boolean <- word-is? self, "bits"
  {
    break-unless bits?
    next-operand self
    var usual?: boolean <- word-is? self, "32"
    expect-end-of-line self
    break-if usual?
    refuse-line self, "an executable can have only 32-bit code"
  }
  return bits?
}

fn next-operand self: (addr assembler) {
  var found?: boolean <- next-word self
  break-if found?
  refuse-line self, "this line is not complete"
}

fn assemble-text self: (addr assembler) {
  next-operand self
  {
    break-if self.word.initial = '"'
    refuse-word self, "`text` takes a string"
  }
  check-string-ends-datum self, self.word.start
  put-string-bytes &self.out, self, self.word.start
  expect-end-of-line self
}

fn assemble-padding self: (addr assembler), keyword: (addr array byte), kind: int -> _: boolean {
  {
    var found?: boolean <- word-is? self, keyword
    break-if found?
    return 0/false
  }
  next-operand self
  var amount: int <- parse-unsigned-amount self
  power-of-two: {
    break-if kind != Align
    {
      break-if amount = 0
      var other-bits: int <- copy amount
      other-bits <- decrement
      other-bits <- and amount
      break-if other-bits = 0, power-of-two
    }
    refuse-word self, "this is not a power of two"
  }
  expect-end-of-line self
  add-padding self, kind, amount
  return 1/true
}

# The value of the current word's datum.
fn parse-unsigned-amount self: (addr assembler) -> _: int {
  var wide: wide
  evaluate-amount self, self.word.start, self.word.datum-end, &wide
  {
    break-if wide.high = 0
    refuse-word self, "this cannot be negative"
  }
  return wide.low
}
