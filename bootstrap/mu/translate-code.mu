# Writes x86 instructions as lines of SubX, and keeps count of the bytes that they will take.
# The `emit` functions write pieces of a line, and the `write` functions whole instructions.

const Deepest-indent 8

fn emit self: (addr translator), piece: (addr array byte) {
  var size: int <- length piece
  put-range &self.text, piece, 0, size
}

fn emit-byte self: (addr translator), value: int {
  put-byte &self.text, value
}

# A register's number is also its name.
fn emit-name self: (addr translator), name: int {
  put-name &self.text, &self.program.names, name
}

fn emit-source self: (addr translator), start: int, end: int {
  put-range &self.text, self.program.sources.text.bytes, start, end
}

fn emit-decimal self: (addr translator), value: int {
  put-decimal &self.text, value
}

# Small negative numbers get a sign, and the rest read better as bit patterns.
fn emit-hex-number self: (addr translator), value: int {
  {
    break-if value u<= 0xffff0000
    put-byte &self.text, '-'
    negate value
  }
  {
    break-if value u> 9
    put-hex-digit &self.text, value
    return
  }
  put-string &self.text, "0x"
  put-hex &self.text, value, 1
}

fn emit-hex-byte self: (addr translator), value: int {
  put-hex &self.text, value, 2
}

fn indent self: (addr translator) {
  var width: int <- copy self.depth
  {
    break-if width <= Deepest-indent
    width <- copy Deepest-indent
  }
  width <- increment
  width <- add width
  put-range &self.text, "                  ", 0, width
}

fn end-line self: (addr translator) {
  put-byte &self.text, '\n'
}

# A longer label would make the text grow as its length times the function's jumps.
const Longest-repeated-label 256

# Such a function's local labels have the number of its file and the line of its header instead.
fn emit-local-label self: (addr translator), kind: (addr array byte), number: int {
  emit-byte self, '$'
  owner: {
    {
      var start: int, size: int <- name-range &self.program.names, self.label
      size <- subtract start
      break-if size > Longest-repeated-label
      emit-name self, self.label
      break owner
    }
    var function: (addr function) <- copy &self.program.functions[self.function]
    emit-byte self, '$'
    emit-decimal self, function.file
    emit-byte self, '.'
    emit-decimal self, function.line
  }
  emit-byte self, ':'
  emit self, kind
  emit-decimal self, number
}

# A SubX string with these bytes. Nothing in them can end it or its line.
fn emit-quoted self: (addr translator), bytes: (addr array byte), start: int, end: int {
  emit-byte self, '"'
  {
    break-if start = end
    emit-escaped self, bytes[start]
    increment start
    loop
  }
  emit-byte self, '"'
}

fn emit-escaped self: (addr translator), character: int {
  {
    break-if character != '\n'
    emit self, "\\n"
    return
  }
  {
    break-if character < ' '
    break-if character > '~'
    plain: {
      {
        break-if character = '"'
        break-if character != '\\', plain
      }
      emit-byte self, '\\'
    }
    emit-byte self, character
    return
  }
  emit self, "\\x"
  emit-hex-byte self, character
}

fn fits-signed-byte? value: int -> _: boolean {
  {
    break-if value < -128
    break-if value > 127
    return 1/true
  }
  return 0/false
}

fn emit-opcode self: (addr translator), instruction: (addr array byte) {
  indent self
  copy-to self.opcode-at, self.text.size
  emit self, instruction
  count-opcode self
}

# For the text of a primitive's row.
fn emit-named-opcode self: (addr translator), instruction: int {
  indent self
  copy-to self.opcode-at, self.text.size
  emit-name self, instruction
  count-opcode self
}

# `0f` is one byte of prefix, and `f3 0f` two.
fn count-opcode self: (addr translator) {
  increment self.size
  var at: int <- copy self.opcode-at
  var first: int <- copy self.text.bytes[at]
  at <- increment
  var second: int <- copy self.text.bytes[at]
  {
    break-if first != '0'
    break-if second != 'f'
    increment self.size
  }
  break-if first != 'f'
  break-if second != '3'
  add-to self.size, 2
}

# Gives the latest instruction another one-byte opcode, whose two digits are at `start`.
fn replace-opcode self: (addr translator), digits: (addr array byte), start: int {
  copy-range digits, start, self.text.bytes, self.opcode-at, 2
}

# For the runs of eight opcodes that each stand for one register. Such a run starts at a digit 0 or 8.
fn add-register-to-opcode self: (addr translator), register: int {
  var at: int <- copy self.opcode-at
  at <- increment
  {
    # The register goes in the byte after 0f.
    break-if self.text.bytes[at] != 'f'
    at <- add 3
  }
  var digit: int <- copy self.text.bytes[at]
  digit <- subtract '0'
  digit <- add register
  copy-range "0123456789abcdef", digit, self.text.bytes, at, 1
  emit-byte self, '/'
  emit-name self, register
}

# The register that a location is, or that its address starts from; or Not-found.
fn location-register at: int -> _: int {
  {
    break-if at = Not-found
    break-if at = At-number
    break-if at = At-constant
    var register: int <- copy at
    register <- and Register-bits
    return register
  }
  return Not-found
}

fn byte-location? at: int -> _: boolean {
  and-with at, Kind-bits
  {
    break-if at != At-byte
    return 1/true
  }
  return 0/false
}

fn word-behind base: int -> _: int {
  var at: int <- copy base
  at <- add At-word
  return at
}

fn emit-rm32 self: (addr translator), at: int, value: int {
  increment self.size
  {
    break-if at >= Register-count
    emit self, " %"
    emit-name self, at
    return
  }
  {
    break-if at != At-constant
    emit self, " *"
    emit-local-label self, "float.", value
    add-to self.size, 4
    return
  }
  and-with at, Register-bits
  emit self, " *["
  emit-name self, at
  {
    break-if at != Esp
    increment self.size
  }
  emit-displacement self, at, value
}

fn emit-displacement self: (addr translator), base: int, offset: int {
  {
    break-if offset <= 0
    emit-byte self, '+'
    emit-hex-number self, offset
  }
  {
    break-if offset >= 0
    emit-byte self, '-'
    var distance: int <- copy offset
    distance <- negate
    emit-hex-number self, distance
  }
  emit-byte self, ']'
  {
    break-if offset != 0
    break-if base = Ebp
    return
  }
  increment self.size
  var short?: boolean <- fits-signed-byte? offset
  break-if short?
  add-to self.size, 3
}

fn emit-r32 self: (addr translator), register: int {
  emit-byte self, ' '
  var digit: int <- copy register
  digit <- and 7
  digit <- add '0'
  emit-byte self, digit
  var kind: (addr array byte) <- copy "/r32/"
  {
    break-if register < Xmm0
    kind <- copy "/x32/"
  }
  emit self, kind
  emit-name self, register
}

fn end-with-immediate self: (addr translator), value: int, short?: boolean {
  emit-byte self, ' '
  emit-hex-number self, value
  {
    break-unless short?
    emit self, "/imm8\n"
    increment self.size
    return
  }
  emit self, "/imm32\n"
  add-to self.size, 4
}

fn end-with-string self: (addr translator), literal: (addr operand) {
  emit-byte self, ' '
  {
    break-if literal.origin = Origin-table
    emit-quoted self, self.program.body.strings.bytes, literal.value, literal.text-end
  }
  {
    break-if literal.origin != Origin-table
    emit-table-label self, literal.value, Not-found
  }
  emit self, "/imm32\n"
  add-to self.size, 4
}

fn write-plain self: (addr translator), instruction: (addr array byte) {
  emit-opcode self, instruction
  end-line self
}

fn write-unary self: (addr translator), instruction: (addr array byte), at: int, value: int {
  emit-opcode self, instruction
  emit-rm32 self, at, value
  end-line self
}

fn write-binary self: (addr translator), instruction: (addr array byte), at: int, value: int, register: int {
  emit-opcode self, instruction
  emit-rm32 self, at, value
  emit-r32 self, register
  end-line self
}

# Starts an instruction with an immediate, under its short opcode if the number is small. Returns whether it is.
fn emit-sized-opcode self: (addr translator), instruction: (addr array byte), short-opcode: (addr array byte), number: int -> _: boolean {
  emit-opcode self, instruction
  var short?: boolean <- fits-signed-byte? number
  {
    break-unless short?
    replace-opcode self, short-opcode, 0
  }
  return short?
}

# An instruction of the 81 family.
fn write-with-number self: (addr translator), instruction: (addr array byte), at: int, value: int, number: int {
  var short?: boolean <- emit-sized-opcode self, instruction, "83", number
  emit-rm32 self, at, value
  end-with-immediate self, number, short?
}

fn write-multiply self: (addr translator), product: int, factor: int, number: int {
  var short?: boolean <- emit-sized-opcode self, "69/multiply", "6b", number
  emit-rm32 self, factor, 0
  emit-r32 self, product
  end-with-immediate self, number, short?
}

fn write-shift-right self: (addr translator), register: int, count: int {
  break-if count = 0
  emit-opcode self, "c1 5/subop/shift-right"
  emit-rm32 self, register, 0
  end-with-immediate self, count, 1/short
}

fn write-address self: (addr translator), register: int, at: int, value: int {
  write-binary self, "8d/address", at, value, register
}

# register <- base + index << shift + offset
fn write-scaled-address self: (addr translator), register: int, base: int, position: int, shift: int, offset: int {
  emit-opcode self, "8d/address"
  emit self, " *["
  emit-name self, base
  emit-byte self, '+'
  emit-name self, position
  {
    break-if shift = 0
    emit self, "<<"
    emit-decimal self, shift
  }
  add-to self.size, 2
  emit-displacement self, base, offset
  emit-r32 self, register
  end-line self
}

# Keeps the flags, as do a store, a push and a pop.
fn write-load self: (addr translator), register: int, at: int, value: int {
  break-if at = register
  {
    break-if register < Xmm0
    write-binary self, "f3 0f 10/->", at, value, register
    return
  }
  {
    break-if at != At-number
    emit-opcode self, "b8/copy"
    add-register-to-opcode self, register
    end-with-immediate self, value, 0/long
    return
  }
  {
    var byte?: boolean <- byte-location? at
    break-unless byte?
    write-binary self, "0f b6/byte->", at, value, register
    return
  }
  write-binary self, "8b/->", at, value, register
}

fn write-store self: (addr translator), at: int, value: int, register: int {
  {
    break-if at >= Register-count
    write-load self, at, register, 0
    return
  }
  {
    break-if register < Xmm0
    write-binary self, "f3 0f 11/<-", at, value, register
    return
  }
  {
    var byte?: boolean <- byte-location? at
    break-unless byte?
    write-binary self, "88/byte<-", at, value, register
    return
  }
  write-binary self, "89/<-", at, value, register
}

fn write-push self: (addr translator), at: int, value: int {
  {
    break-if at >= Xmm0
    emit-opcode self, "50/push"
    add-register-to-opcode self, at
    end-line self
    return
  }
  {
    break-if at >= Register-count
    write-address self, Esp, At-stack, -4
    write-store self, At-stack, 0, at
    return
  }
  {
    break-if at != At-number
    var short?: boolean <- emit-sized-opcode self, "68/push", "6a", value
    end-with-immediate self, value, short?
    return
  }
  write-unary self, "ff 6/subop/push", at, value
}

fn write-pop self: (addr translator), register: int {
  {
    break-if register < Xmm0
    write-load self, register, At-stack, 0
    write-address self, Esp, At-stack, 4
    return
  }
  emit-opcode self, "58/pop"
  add-register-to-opcode self, register
  end-line self
}
