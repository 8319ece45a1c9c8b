# The kinds of operand, and the fields that a datum and a kind make: a number that is known to fit,
# or something that stands for an address.

fn define-kinds self: (addr assembler) {
  populate &self.kinds, Kind-count
  # The columns: kind, name, slot, bytes, lowest and highest value.
  define-kind self, Kind-mod, "mod", Slot-mod, 1, 0, 3
  define-kind self, Kind-rm32, "rm32", Slot-rm, 1, 0, 7
  define-kind self, Kind-xm32, "xm32", Slot-rm, 1, 0, 7
  define-kind self, Kind-r32, "r32", Slot-reg, 1, 0, 7
  define-kind self, Kind-x32, "x32", Slot-reg, 1, 0, 7
  define-kind self, Kind-subop, "subop", Slot-subop, 1, 0, 7
  define-kind self, Kind-base, "base", Slot-base, 1, 0, 7
  define-kind self, Kind-index, "index", Slot-index, 1, 0, 7
  define-kind self, Kind-scale, "scale", Slot-scale, 1, 0, 3
  define-kind self, Kind-disp8, "disp8", Slot-displacement, 1, -0x80, 0x7f
  define-kind self, Kind-disp16, "disp16", Slot-displacement, 2, -0x8000, 0xffff
  define-kind self, Kind-disp32, "disp32", Slot-displacement, 4, -0x80000000, 0xffffffff
  define-kind self, Kind-imm8, "imm8", Slot-immediate, 1, -0x80, 0xff
  define-kind self, Kind-imm16, "imm16", Slot-immediate, 2, -0x8000, 0xffff
  define-kind self, Kind-imm32, "imm32", Slot-immediate, 4, -0x80000000, 0xffffffff
}

fn define-kind self: (addr assembler), kind: int, name: (addr array byte), slot: int, size: int, lowest: int, highest: int {
  fix-name-id &self.kind-names, kind, name
  var row: (addr kind-row) <- copy &self.kinds[kind]
  copy-to row.slot, slot
  copy-to row.size, size
  negate lowest
  copy-to row.largest-negative, lowest
  copy-to row.largest-positive, highest
}

# The slot that a kind fills, and its size in bytes.
fn slot-and-size self: (addr assembler), kind: int -> _: int, _: int {
  return self.kinds[kind].slot, self.kinds[kind].size
}

# Reads the word's datum, from `start` on, as a field of this kind. Returns its meaning and its value.
fn parse-field self: (addr assembler), start: int, kind: int -> _: int, _: int {
  var end: int <- copy self.word.datum-end
  {
    break-if start != end
    refuse-word self, "this word has no value"
  }
  var initial: int <- copy self.sources.text.bytes[start]
  {
    break-if initial != '"'
    check-kind-holds-address self, kind
    var offset: int <- keep-literal self, start
    return Means-string, offset
  }
  {
    var number?: boolean <- number-like? self.sources.text.bytes, start, end
    break-unless number?
    var number: int <- parse-number self, start, end, kind
    return Means-number, number
  }
  {
    var id: int <- find-constant self, start, end
    break-if id = Not-found
    var amount: int <- parse-amount self, start, end, kind
    return Means-number, amount
  }
  {
    var computed?: boolean <- computed? self.sources.text.bytes, start, end
    break-unless computed?
    var meaning: int, value: int <- parse-computed-field self, start, end, kind
    return meaning, value
  }
  check-kind-holds-address self, kind
  var label: int <- intern-label self, start, end
  {
    break-if label != Reserved-loop
    return Means-loop, 0
  }
  {
    break-if label != Reserved-break
    return Means-break, 0
  }
  {
    # A `$` label is seldom used twice.
    break-if initial != '$'
    copy-to self.repeatable?, 0/false
  }
  return Means-label, label
}

# Whether a datum is spelled like a sum or a character.
fn computed? text: (addr array byte), start: int, end: int -> _: boolean {
  var initial: int <- copy text[start]
  {
    break-if initial != '['
    var sum?: boolean <- sum-like? text, start, end
    return sum?
  }
  {
    break-if initial != '\''
    var value: int, character-end: int <- character-at text, start
    break-if character-end != end
    return 1/true
  }
  return 0/false
}

# It waits for the linker wherever it could be a label, or name one.
fn parse-computed-field self: (addr assembler), start: int, end: int, kind: int -> _: int, _: int {
  waits: {
    break-if kind = Kind-imm32
    break-if kind = Kind-disp32
    break-if kind = Kind-disp8
    {
      break-if kind < Kind-disp8
      break-if self.sources.text.bytes[start] = '[', waits
    }
    var amount: int <- parse-amount self, start, end, kind
    return Means-number, amount
  }
  var position: int <- copy self.sum-ranges.count
  push-range &self.sum-ranges, start, end
  return Means-sum, position
}

# The value of a constant, a character, or a sum of those.
fn parse-amount self: (addr assembler), start: int, end: int, kind: int -> _: int {
  var wide: wide
  evaluate-amount self, start, end, &wide
  check-fits self, &wide, kind
  return wide.low
}

fn check-fits self: (addr assembler), number: (addr wide), kind: int {
  var fits?: boolean <- kind-holds? self, kind, number
  break-if fits?
  refuse-word self, "this number is out of range"
}

fn kind-holds? self: (addr assembler), kind: int, number: (addr wide) -> _: boolean {
  var at: int <- copy kind
  var fits?: boolean <- wide-within? number, self.kinds[at].largest-negative, self.kinds[at].largest-positive
  return fits?
}

# A disp8 counts, because in a jump it holds the distance to an address.
fn check-kind-holds-address self: (addr assembler), kind: int {
  break-if kind = Kind-imm32
  break-if kind = Kind-disp32
  break-if kind = Kind-disp8
  refuse-word self, "this operand must be a number"
}

fn parse-number self: (addr assembler), start: int, end: int, kind: int -> _: int {
  var wide: wide
  {
    var valid?: boolean <- parse-wide self.sources.text.bytes, start, end, &wide
    break-if valid?
    refuse-word self, "expected a hex number of at most 32 bits"
  }
  check-fits self, &wide, kind
  return wide.low
}

# Assembles the current word as data.
fn assemble-data-word self: (addr assembler) {
  {
    var sigil?: boolean <- word-is-sigil? self
    break-unless sigil?
    refuse-word self, "a sigil cannot stand among data"
  }
  var kind: int <- word-kind self
  {
    break-if kind = Kind-imm32
    break-if kind = Kind-imm16
    displacement: {
      {
        break-if kind = Kind-disp16
        break-if kind != Kind-disp32, displacement
      }
      refuse-word self, "a displacement has a meaning only in an instruction"
    }
    kind <- copy Kind-imm8
  }
  var meaning: int, value: int <- parse-field self, self.word.start, kind
  emit-field self, meaning, value, kind, Use-address
}
