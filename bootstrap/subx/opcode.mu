# The words that an instruction starts with: its prefixes and its opcode.

# Emits their bytes, from the current word on, and notes the prefixes.
# Returns the opcode as the table has it, with 66, f2 and f3 in that order, and no other prefix.
fn assemble-opcode self: (addr assembler) -> _: int {
  var last: int <- emit-opcode-word self
  {
    var prefix?: boolean <- note-prefix self, last
    break-unless prefix?
    last <- emit-next-opcode-word self
    loop
  }
  var opcode: int <- copy self.prefixes.operand-size
  {
    break-if self.prefixes.repeat = 0
    opcode <- shift-left 8
    opcode <- or self.prefixes.repeat
  }
  {
    break-if last != Escape
    opcode <- shift-left 8
    opcode <- or Escape
    last <- emit-next-opcode-word self
  }
  opcode <- shift-left 8
  opcode <- or last
  {
    var more?: boolean <- may-continue? opcode
    break-unless more?
    more? <- next-word-is-byte? self
    break-unless more?
    last <- emit-next-opcode-word self
    opcode <- shift-left 8
    opcode <- or last
  }
  return opcode
}

# Whether an opcode may go on with a byte in the place of ModR/M, as those of the x87 do.
fn may-continue? opcode: int -> _: boolean {
  {
    break-if opcode < 0xd8
    var stem: int <- stem-number opcode
    break-if stem = Unknown-stem
    return 1/true
  }
  return 0/false
}

# Looks at the next word, and leaves it unread. An operand such as `00/subop` has a kind.
fn next-word-is-byte? self: (addr assembler) -> _: boolean {
  var start: int <- copy self.position
  var more?: boolean <- next-word self
  copy-to self.position, start
  {
    break-unless more?
    var value: int <- word-as-byte self
    break-if value = Not-found
    var kind: int <- word-kind self
    break-if kind != Not-found
    return 1/true
  }
  return 0/false
}

# The value of the current word if its datum is two hex digits, or else Not-found.
fn word-as-byte self: (addr assembler) -> _: int {
  var size: int <- copy self.word.datum-end
  size <- subtract self.word.start
  {
    break-if size != 2
    var value: int <- hex-pair-value self.sources.text.bytes, self.word.start
    return value
  }
  return Not-found
}

fn emit-opcode-word self: (addr assembler) -> _: int {
  var value: int <- word-as-byte self
  {
    break-if value != Not-found
    refuse-word self, "expected an opcode, in words of two hex digits"
  }
  emit-byte self, value
  return value
}

fn emit-next-opcode-word self: (addr assembler) -> _: int {
  var more?: boolean <- next-word self
  {
    break-if more?
    refuse-word self, "this is only the start of an opcode"
  }
  var value: int <- emit-opcode-word self
  return value
}

# Returns false if the byte is no prefix.
fn note-prefix self: (addr assembler), value: int -> _: boolean {
  var place: (addr int) <- copy &self.prefixes.lock
  {
    break-if value = Prefix-lock
    place <- copy &self.prefixes.repeat
    break-if value = 0xf2
    break-if value = 0xf3
    place <- copy &self.prefixes.operand-size
    break-if value = Prefix-operand-size
    place <- copy &self.prefixes.address-size
    break-if value = Prefix-address-size
    place <- copy &self.prefixes.segment
    break-if value = 0x26/es
    break-if value = 0x2e/cs
    break-if value = 0x36/ss
    break-if value = 0x3e/ds
    break-if value = 0x64/fs
    break-if value = 0x65/gs
    return 0/false
  }
  {
    break-if *place = 0
    refuse-word self, "the instruction already has a prefix of this kind"
  }
  copy-to *place, value
  return 1/true
}
