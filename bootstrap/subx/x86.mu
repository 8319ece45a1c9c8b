# The instruction table: which opcodes exist, and which operands each one takes.
# It is the part of subx/src/x86/table.rs that an assembler needs, and a test compares the two.

fn define-instructions self: (addr assembler) {
  var rows: (addr handle array instruction-row) <- get self, rows
  populate rows, Row-count
  define-arithmetic self
  define-shifts self
  define-copies self
  define-stack-instructions self
  define-control self
  define-string-instructions self
  define-float-instructions self
}

fn define-arithmetic self: (addr assembler) {
  # add, or, add with carry, subtract with borrow, and, subtract, xor, compare
  var opcode: int <- copy 0
  {
    var last: int <- copy opcode
    last <- add 3
    define-opcodes self, opcode, last, Rm-and-reg, No-trailer
    opcode <- add 4
    define-opcode self, opcode, No-modrm, Kind-imm8  # on al
    opcode <- increment
    define-opcode self, opcode, No-modrm, Kind-imm32  # on eax
    opcode <- add 3
    loop-if opcode < 0x40
  }
  define-subops self, 0x80, 0, 7, Kind-imm8
  define-subops self, 0x81, 0, 7, Kind-imm32
  define-subops self, 0x83, 0, 7, Kind-imm8
  # test
  define-opcodes self, 0x84, 0x85, Rm-and-reg, No-trailer
  define-opcode self, 0xa8, No-modrm, Kind-imm8
  define-opcode self, 0xa9, No-modrm, Kind-imm32
  define-subops self, 0xf6, 0, 0, Kind-imm8
  define-subops self, 0xf7, 0, 0, Kind-imm32
  # increment, decrement
  define-opcodes self, 0x40, 0x4f, No-modrm, No-trailer
  define-subops self, 0xfe, 0, 1, No-trailer
  define-subops self, 0xff, 0, 1, No-trailer
  # not, negate
  define-subops self, 0xf6, 2, 3, No-trailer
  define-subops self, 0xf7, 2, 3, No-trailer
  # multiply, divide
  define-opcode self, 0x69, Rm-and-reg, Kind-imm32
  define-opcode self, 0x6b, Rm-and-reg, Kind-imm8
  define-opcode self, 0x0faf, Rm-and-reg, No-trailer
  define-subops self, 0xf7, 4, 7, No-trailer
  define-opcode self, 0x99, No-modrm, No-trailer  # sign-extend eax into edx
  define-opcodes self, 0x0fbc, 0x0fbd, Rm-and-reg, No-trailer  # find the lowest or highest bit
  define-opcodes self, 0x0fc8, 0x0fcf, No-modrm, No-trailer  # reverse a register's bytes
}

fn define-shifts self: (addr assembler) {
  define-shifts-of-opcode self, 0xc1, Kind-imm8
  define-shifts-of-opcode self, 0xd1, No-trailer  # by 1
  define-shifts-of-opcode self, 0xd3, No-trailer  # by cl
}

fn define-shifts-of-opcode self: (addr assembler), opcode: int, trailer: int {
  define-subops self, opcode, 0, 1, trailer  # rotate left, right
  define-subops self, opcode, 4, 5, trailer  # shift left, right
  define-subops self, opcode, 7, 7, trailer  # shift right, signed
}

fn define-copies self: (addr assembler) {
  define-opcodes self, 0x88, 0x8b, Rm-and-reg, No-trailer
  define-opcode self, 0x6689, Rm-and-reg, No-trailer
  define-opcodes self, 0xb0, 0xb7, No-modrm, Kind-imm8
  define-opcodes self, 0xb8, 0xbf, No-modrm, Kind-imm32
  define-subops self, 0xc6, 0, 0, Kind-imm8
  define-subops self, 0xc7, 0, 0, Kind-imm32
  define-opcodes self, 0x0fb6, 0x0fb7, Rm-and-reg, No-trailer  # zero-extend
  define-opcodes self, 0x0fbe, 0x0fbf, Rm-and-reg, No-trailer  # sign-extend
  define-opcodes self, 0x86, 0x87, Rm-and-reg, No-trailer  # swap
  define-opcodes self, 0x91, 0x97, No-modrm, No-trailer  # swap with eax
  define-opcode self, 0x8d, Memory-and-reg, No-trailer  # copy an address
}

fn define-stack-instructions self: (addr assembler) {
  # push
  define-opcodes self, 0x50, 0x57, No-modrm, No-trailer
  define-opcode self, 0x68, No-modrm, Kind-imm32
  define-opcode self, 0x6a, No-modrm, Kind-imm8
  define-subops self, 0xff, 6, 6, No-trailer
  # pop
  define-opcodes self, 0x58, 0x5f, No-modrm, No-trailer
  define-subops self, 0x8f, 0, 0, No-trailer
  define-opcodes self, 0x60, 0x61, No-modrm, No-trailer  # push, pop all registers
  define-opcodes self, 0x9c, 0x9d, No-modrm, No-trailer  # push, pop the flags
  define-opcode self, 0xc9, No-modrm, No-trailer  # leave
}

fn define-control self: (addr assembler) {
  # jump
  define-opcode self, 0xe9, No-modrm, Kind-disp32
  define-opcode self, 0xeb, No-modrm, Kind-disp8
  define-subops self, 0xff, 4, 4, No-trailer
  # call, return
  define-opcode self, 0xe8, No-modrm, Kind-disp32
  define-subops self, 0xff, 2, 2, No-trailer
  define-opcode self, 0xc2, No-modrm, Kind-imm16
  define-opcode self, 0xc3, No-modrm, No-trailer
  # jump, copy or set a byte on each of the sixteen conditions
  define-opcodes self, 0x70, 0x7f, No-modrm, Kind-disp8
  define-opcodes self, 0x0f80, 0x0f8f, No-modrm, Kind-disp32
  define-opcodes self, 0x0f40, 0x0f4f, Rm-and-reg, No-trailer
  define-opcodes self, 0x0f90, 0x0f9f, Rm-alone, No-trailer
  define-opcode self, 0xcd, No-modrm, Kind-imm8  # system call
  define-opcode self, 0xcc, No-modrm, No-trailer  # breakpoint
  define-opcode self, 0xf4, No-modrm, No-trailer  # halt
  define-opcode self, 0x0f0b, No-modrm, No-trailer  # trap
  define-opcodes self, 0xfa, 0xfb, No-modrm, No-trailer  # disable, enable interrupts
  # do nothing
  define-opcode self, 0x90, No-modrm, No-trailer
  define-opcode self, 0x6690, No-modrm, No-trailer
  define-subops self, 0x0f1f, 0, 0, No-trailer
}

fn define-string-instructions self: (addr assembler) {
  define-opcodes self, 0xa4, 0xa5, No-modrm, No-trailer  # copy
  define-opcodes self, 0xaa, 0xad, No-modrm, No-trailer  # store, load
  define-opcodes self, 0xf3a4, 0xf3a5, No-modrm, No-trailer  # copy ecx times
  define-opcodes self, 0xf3aa, 0xf3ab, No-modrm, No-trailer  # store ecx times
  define-opcodes self, 0xfc, 0xfd, No-modrm, No-trailer  # step forward, backward
}

fn define-float-instructions self: (addr assembler) {
  define-opcodes self, 0xf30f10, 0xf30f11, Rm-and-reg, No-trailer  # copy
  define-opcodes self, 0x0f10, 0x0f11, Rm-and-reg, No-trailer  # copy a vector
  define-opcodes self, 0x0f28, 0x0f29, Rm-and-reg, No-trailer  # copy an aligned vector
  define-opcode self, 0x660f6e, Rm-and-reg, No-trailer  # reinterpret as a float
  define-opcode self, 0x660f7e, Rm-and-reg, No-trailer  # reinterpret as an int
  define-opcode self, 0x0f54, Rm-and-reg, No-trailer  # and
  define-opcode self, 0x0f57, Rm-and-reg, No-trailer  # xor
  define-opcodes self, 0x0f2e, 0x0f2f, Rm-and-reg, No-trailer  # compare
  define-opcode self, 0xf30f2a, Rm-and-reg, No-trailer  # convert to a float
  define-opcodes self, 0xf30f2c, 0xf30f2d, Rm-and-reg, No-trailer  # truncate, convert to an int
  define-opcodes self, 0xf30f51, 0xf30f53, Rm-and-reg, No-trailer  # square root, its inverse, reciprocal
  define-opcodes self, 0xf30f58, 0xf30f59, Rm-and-reg, No-trailer  # add, multiply
  define-opcodes self, 0xf30f5c, 0xf30f5f, Rm-and-reg, No-trailer  # subtract, min, divide, max
}

fn define-opcodes self: (addr assembler), first: int, last: int, modrm: int, trailer: int {
  define-opcode self, first, modrm, trailer
  increment first
  loop-if first <= last
}

# An opcode that takes no subop has the same row for every middle field.
fn define-opcode self: (addr assembler), opcode: int, modrm: int, trailer: int {
  define-rows self, opcode, 0, 7, modrm, trailer
}

fn define-subops self: (addr assembler), opcode: int, first: int, last: int, trailer: int {
  define-rows self, opcode, first, last, Rm-and-subop, trailer
}

fn define-rows self: (addr assembler), opcode: int, first: int, last: int, modrm: int, trailer: int {
  var rows: (addr array instruction-row) <- lookup self.rows
  var number: int <- row-number opcode, first
  var row: (addr instruction-row) <- index rows, number
  copy-to row.modrm, modrm
  copy-to row.trailer, trailer
  increment first
  loop-if first <= last
}

# The row of an opcode, read as one number (0xf30f10), and a value of ModR/M's middle field.
fn find-row self: (addr assembler), opcode: int, middle: int -> _: int, _: int {
  var rows: (addr array instruction-row) <- lookup self.rows
  var number: int <- row-number opcode, middle
  var row: (addr instruction-row) <- index rows, number
  return row.modrm, row.trailer
}

fn row-number opcode: int, middle: int -> _: int {
  var prefix: int <- copy opcode
  prefix <- shift-right 8
  var number: int <- prefix-number prefix
  number <- shift-left 8
  and-with opcode, 0xff
  number <- or opcode
  number <- shift-left 3
  number <- or middle
  return number
}

# Numbers from 1 the runs of bytes after which an opcode goes on. Anything else gives 0.
fn prefix-number bytes: int -> _: int {
  {
    break-if bytes != 0x0f
    return 1
  }
  {
    break-if bytes != 0xf3
    return 2
  }
  {
    break-if bytes != 0xf30f
    return 3
  }
  {
    break-if bytes != 0x66
    return 4
  }
  {
    break-if bytes != 0x660f
    return 5
  }
  return 0
}
