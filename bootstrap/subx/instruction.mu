# Assembles one instruction. Its words first fill *slots*, in any order. Then the opcode's row says
# which slots to take out and emit. One that is missing, or left over, is an error.

# Assembles the instruction that starts with the current word.
fn assemble-instruction self: (addr assembler) {
  var opcode: int <- assemble-opcode self
  {
    var more?: boolean <- next-word self
    break-unless more?
    add-operand self
    loop
  }
  opcode <- continue-opcode self, opcode
  emit-operands self, opcode
  clear-object &self.prefixes
}

# A line may give the second byte of an opcode as the fields of ModR/M. Emits it if so, and returns the whole opcode.
fn continue-opcode self: (addr assembler), opcode: int -> _: int {
  {
    var more?: boolean <- may-continue? opcode
    break-unless more?
    break-if opcode = Branch-target-stem
    var mode: int <- peek-slot self, Slot-mod
    break-if mode != Mod-direct
    var last: int <- middle-field self
    take-middle-field self, Rm-and-subop
    take-bits self, Kind-mod
    var rm: int <- take-bits self, Kind-rm32
    last <- bit-fields Mod-direct, last, rm
    emit-byte self, last
    last <- join-bytes opcode, last
    return last
  }
  return opcode
}

fn add-operand self: (addr assembler) {
  {
    var sigil?: boolean <- word-is-sigil? self
    break-unless sigil?
    {
      break-if self.prefixes.address-size = 0
      break-if self.word.initial = '%'
      refuse-word self, "a sigil cannot give a 16-bit address"
    }
    add-sigil self
    return
  }
  var kind: int <- word-kind self
  {
    break-if kind != Not-found
    var placeholder?: boolean <- word-is? self, "."
    {
      break-if placeholder?
      refuse-word self, "this operand needs a kind, such as /imm32"
    }
    return
  }
  var meaning: int, value: int <- parse-field self, self.word.start, kind
  fill-slot self, kind, meaning, value
}

fn fill-number self: (addr assembler), kind: int, number: int {
  fill-slot self, kind, Means-number, number
}

fn fill-slot self: (addr assembler), kind: int, meaning: int, value: int {
  var slot: int, size: int <- slot-and-size self, kind
  var operand: (addr operand-slot) <- copy &self.slots[slot]
  {
    break-if slot != Slot-immediate
    break-if operand.size = 0
    operand <- copy &self.slots[Slot-second-immediate]
  }
  {
    break-if operand.size = 0
    refuse-word self, "the instruction already has this operand"
  }
  copy-to operand.size, size
  copy-to operand.meaning, meaning
  copy-to operand.value, value
  increment self.filled-count
}

# The number in a slot, or Not-found if it is empty. It is for the slots of ModR/M and SIB.
fn peek-slot self: (addr assembler), slot: int -> _: int {
  {
    break-if self.slots[slot].size = 0
    return self.slots[slot].value
  }
  return Not-found
}

# Empties the slot of a kind that the instruction needs. Returns the value and the meaning that it had.
fn take-field self: (addr assembler), kind: int -> _: int, _: int {
  var slot: int, size: int <- slot-and-size self, kind
  var operand: (addr operand-slot) <- copy &self.slots[slot]
  {
    break-if operand.size = size
    fail-on-name &self.sources, self.line-start, "this instruction needs an operand of the kind", &self.kind-names, kind
  }
  copy-to operand.size, 0
  decrement self.filled-count
  return operand.value, operand.meaning
}

fn take-bits self: (addr assembler), kind: int -> _: int {
  var value: int, meaning: int <- take-field self, kind
  return value
}

# Emits an instruction from the filled slots, and leaves them all empty.
fn emit-instruction self: (addr assembler), opcode: int {
  emit-opcode self, opcode
  emit-operands self, opcode
}

fn emit-operands self: (addr assembler), opcode: int {
  var middle: int <- middle-field self
  var modrm: int, trailer: int, traits: int <- find-row self, opcode, middle
  {
    break-if modrm != No-instruction
    refuse-line self, "there is no instruction with this opcode and this subop or register"
  }
  {
    break-if self.prefixes.lock = 0
    check-lock self, traits
  }
  {
    break-if modrm = No-modrm
    emit-address self, modrm, middle
  }
  {
    break-if trailer = No-trailer
    emit-trailer self, trailer
    emit-second-immediate self, traits
  }
  break-if self.filled-count = 0
  refuse-line self, "this instruction has an operand that it does not take"
}

fn check-lock self: (addr assembler), traits: int {
  and-with traits, Lockable
  var mode: int <- peek-slot self, Slot-mod
  {
    break-if traits = 0
    break-if mode = Mod-direct
    return
  }
  refuse-line self, "only an update of memory can be locked"
}

# The subop or the r32, or 0. They share three bits, so a line may give both if they agree.
fn middle-field self: (addr assembler) -> _: int {
  var subop: int <- peek-slot self, Slot-subop
  var register: int <- peek-slot self, Slot-reg
  {
    break-if subop = Not-found
    {
      break-if register = Not-found
      break-if register = subop
      refuse-line self, "the subop and the r32 share three bits, and they differ"
    }
    return subop
  }
  {
    break-if register = Not-found
    return register
  }
  return 0
}

fn take-middle-field self: (addr assembler), modrm: int {
  break-if modrm = Rm-alone
  {
    break-if modrm = Rm-and-reg
    break-if modrm = Memory-and-reg
    break-if modrm = Direct-and-reg
    take-bits self, Kind-subop
    take-optional-bits self, Kind-r32
    return
  }
  take-bits self, Kind-r32
  take-optional-bits self, Kind-subop
}

# An absent field counts as 0.
fn take-optional-bits self: (addr assembler), kind: int -> _: int {
  var slot: int, size: int <- slot-and-size self, kind
  var bits: int <- peek-slot self, slot
  {
    break-if bits = Not-found
    take-bits self, kind
    return bits
  }
  return 0
}

fn emit-opcode self: (addr assembler), opcode: int {
  {
    break-if opcode <= 0xff
    var prefix: int <- copy opcode
    prefix <- shift-right 8
    emit-opcode self, prefix
  }
  emit-byte self, opcode
}

# Emits the ModR/M byte, and the SIB byte and the displacement if it calls for them.
fn emit-address self: (addr assembler), modrm: int, middle: int {
  {
    break-if modrm != Absolute-address
    emit-whole-displacement self
    return
  }
  take-middle-field self, modrm
  var base: int <- take-bits self, Kind-rm32
  var mode: int <- take-bits self, Kind-mod
  check-mod self, modrm, mode
  var bits: int <- bit-fields mode, middle, base
  emit-byte self, bits
  break-if mode = Mod-direct
  {
    break-if self.prefixes.address-size = 0
    emit-displacement self, mode, base, Absolute-16
    return
  }
  {
    break-if base != Esp
    base <- take-bits self, Kind-base
    var register: int <- take-bits self, Kind-index
    var scale: int <- take-optional-bits self, Kind-scale
    bits <- bit-fields scale, register, base
    emit-byte self, bits
  }
  emit-displacement self, mode, base, Ebp
}

fn check-mod self: (addr assembler), modrm: int, mode: int {
  {
    break-if mode != Mod-direct
    {
      break-if modrm = Memory-and-reg
      break-if modrm = Memory-and-subop
      return
    }
    refuse-line self, "a register has no address"
  }
  {
    break-if modrm = Direct-and-reg
    break-if modrm = Direct-and-subop
    return
  }
  refuse-line self, "this instruction takes a register, not memory"
}

# ModR/M and SIB both hold fields of two, three and three bits.
fn bit-fields high: int, middle: int, low: int -> _: int {
  var bits: int <- copy high
  bits <- shift-left 3
  bits <- or middle
  bits <- shift-left 3
  bits <- or low
  return bits
}

# `absolute` is the base that under mod 0 asks for a displacement alone.
fn emit-displacement self: (addr assembler), mode: int, base: int, absolute: int {
  {
    break-if mode != Mod-disp8
    var number: int, number-meaning: int <- take-field self, Kind-disp8
    {
      break-if number-meaning = Means-number
      break-if number-meaning = Means-sum
      refuse-line self, "the disp8 of an address must be a number"
    }
    emit-field self, number-meaning, number, Kind-disp8, Use-address
    return
  }
  {
    break-if mode = Mod-disp32
    break-if base = absolute
    return
  }
  emit-whole-displacement self
}

fn emit-whole-displacement self: (addr assembler) {
  {
    break-if self.prefixes.address-size = 0
    var short: int, short-meaning: int <- take-field self, Kind-disp16
    emit-field self, short-meaning, short, Kind-disp16, Use-address
    return
  }
  var value: int, meaning: int <- take-field self, Kind-disp32
  var offset: int <- copy self.out.size
  emit-field self, meaning, value, Kind-disp32, Use-address
  break-if self.addend = 0
  store-little-endian self.out.bytes, offset, self.addend, 4
  copy-to self.addend, 0
}

# Only `enter` and the far jump and call have one, and it is a number.
fn emit-second-immediate self: (addr assembler), traits: int {
  and-with traits, Then-either
  break-if traits = 0
  var kind: int <- copy Kind-imm8
  {
    break-if traits = Then-imm8
    kind <- copy Kind-imm16
  }
  var first: (addr operand-slot) <- copy &self.slots[Slot-immediate]
  var second: (addr operand-slot) <- copy &self.slots[Slot-second-immediate]
  copy-object second, first
  copy-to second.size, 0
  {
    break-if first.size = 0
    break-if first.meaning = Means-number
    {
      break-if first.meaning = Means-sum
      refuse-line self, "the second immediate must be a number"
    }
    var start: int, end: int <- range-at &self.sum-ranges, first.value
    var amount: int <- parse-amount self, start, end, kind
    copy-to first.meaning, Means-number
    copy-to first.value, amount
  }
  emit-trailer self, kind
}

# Emits the immediate, or a jump's target.
fn emit-trailer self: (addr assembler), kind: int {
  var value: int, meaning: int <- take-field self, kind
  var slot: int, size: int <- slot-and-size self, kind
  {
    break-if slot != Slot-immediate
    emit-field self, meaning, value, kind, Use-address
    return
  }
  {
    break-if meaning != Means-string
    refuse-line self, "a string is data, so it cannot be jumped to"
  }
  emit-field self, meaning, value, kind, Use-distance
}
