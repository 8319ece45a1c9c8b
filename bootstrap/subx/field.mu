# The kinds of operand, and the fields that a datum and a kind make: a number that is known to fit,
# or something that stands for an address.

fn define-kinds self: (addr assembler) {
  var kinds: (addr handle array kind-row) <- get self, kinds
  populate kinds, Kind-count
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
  var names: (addr name-table) <- get self, kind-names
  fix-name-id names, kind, name
  var kinds: (addr array kind-row) <- lookup self.kinds
  var row: (addr kind-row) <- index kinds, kind
  copy-to row.slot, slot
  copy-to row.size, size
  negate lowest
  copy-to row.largest-negative, lowest
  copy-to row.largest-positive, highest
}

# The slot that a kind fills, and its size in bytes.
fn slot-and-size self: (addr assembler), kind: int -> _: int, _: int {
  var kinds: (addr array kind-row) <- lookup self.kinds
  var at: int <- copy kind
  var row: (addr kind-row) <- index kinds, at
  return row.slot, row.size
}

# Reads the word's datum, from `start` on, as a field of this kind. Returns its meaning and its value.
fn parse-field self: (addr assembler), start: int, kind: int -> _: int, _: int {
  var text: (addr array byte) <- lookup self.sources.text.bytes
  var end: int <- copy self.word.datum-end
  {
    break-if start != end
    refuse-word self, "this word has no value"
  }
  var initial: int <- byte-at text, start
  {
    break-if initial != '"'
    check-kind-holds-address self, kind
    var offset: int <- keep-literal self, start
    return Means-string, offset
  }
  {
    var number?: boolean <- number-like? text, start, end
    break-if number? = 0/false
    var number: int <- parse-number self, start, end, kind
    return Means-number, number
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

# A disp8 counts, because in a jump it holds the distance to an address.
fn check-kind-holds-address self: (addr assembler), kind: int {
  break-if kind = Kind-imm32
  break-if kind = Kind-disp32
  break-if kind = Kind-disp8
  refuse-word self, "this operand must be a number"
}

fn parse-number self: (addr assembler), start: int, end: int, kind: int -> _: int {
  var text: (addr array byte) <- lookup self.sources.text.bytes
  var initial: int <- byte-at text, start
  var negative?: boolean <- copy 0/false
  {
    break-if initial != '-'
    negative? <- copy 1/true
    increment start
  }
  var number: int <- parse-signed-digits self, start, end, negative?, kind
  return number
}

fn parse-signed-digits self: (addr assembler), start: int, end: int, negative?: boolean, kind: int -> _: int {
  var text: (addr array byte) <- lookup self.sources.text.bytes
  var magnitude: int, valid?: boolean <- parse-magnitude text, start, end
  {
    break-if valid? != 0/false
    refuse-word self, "expected a hex number of at most 32 bits"
  }
  var kinds: (addr array kind-row) <- lookup self.kinds
  var at: int <- copy kind
  var row: (addr kind-row) <- index kinds, at
  var number: int <- copy magnitude
  var largest: int <- copy row.largest-positive
  {
    break-if negative? = 0/false
    number <- negate
    largest <- copy row.largest-negative
  }
  {
    compare magnitude, largest
    break-if-addr<=
    refuse-word self, "this number is out of range"
  }
  return number
}

# Assembles the current word as data.
fn assemble-data-word self: (addr assembler) {
  {
    var sigil?: boolean <- word-is-sigil? self
    break-if sigil? = 0/false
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
  var slot: int, size: int <- slot-and-size self, kind
  emit-field self, meaning, value, size, Use-address
}
