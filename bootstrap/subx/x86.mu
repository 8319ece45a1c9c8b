# The instruction table: which opcodes exist, and which operands and prefixes each one takes.
# It is the part of subx/src/x86/table/ that an assembler needs, and a test compares the two.
#
# A line lists opcodes, as in "f30f10 50-57 ff/024". The digits after a slash are the values that ModR/M's
# middle field may have. Then come what ModR/M holds, what follows the address, and the traits of types.mu.

fn define-instructions self: (addr assembler) {
  populate &self.rows, Row-count
  define-arithmetic self
  define-bit-instructions self
  define-copies self
  define-control self
  define-string-instructions self
  define-system-instructions self
  define-x87-instructions self
  define-float-instructions self
  define-vector-instructions self
}

fn define-arithmetic self: (addr assembler) {
  # add, or, add with carry, subtract with borrow, and, subtract, xor
  define self, "00 08 10 18 20 28 30", Rm-and-reg, No-trailer, Lockable
  define self, "01 09 11 19 21 29 31", Rm-and-reg, No-trailer, Sized-lockable
  define self, "80/0123456", Rm-and-subop, Kind-imm8, Lockable
  define self, "81/0123456", Rm-and-subop, Kind-imm32, Sized-lockable
  define self, "83/0123456", Rm-and-subop, Kind-imm8, Sized-lockable
  # the same into a register, and compare and test
  define self, "02 0a 12 1a 22 2a 32 38 3a 84", Rm-and-reg, No-trailer, Plain
  define self, "03 0b 13 1b 23 2b 33 39 3b 85", Rm-and-reg, No-trailer, Sized
  define self, "04 0c 14 1c 24 2c 34 3c a8", No-modrm, Kind-imm8, Plain
  define self, "05 0d 15 1d 25 2d 35 3d a9", No-modrm, Kind-imm32, Sized
  define self, "80/7 f6/0", Rm-and-subop, Kind-imm8, Plain
  define self, "81/7 f7/0", Rm-and-subop, Kind-imm32, Sized
  define self, "83/7", Rm-and-subop, Kind-imm8, Sized
  # increment, decrement, not, negate, sign-extend eax
  define self, "fe/01 f6/23", Rm-and-subop, No-trailer, Lockable
  define self, "ff/01 f7/23", Rm-and-subop, No-trailer, Sized-lockable
  define self, "40-4f 98-99", No-modrm, No-trailer, Sized
  # multiply, divide
  define self, "69", Rm-and-reg, Kind-imm32, Sized
  define self, "6b", Rm-and-reg, Kind-imm8, Sized
  define self, "0faf", Rm-and-reg, No-trailer, Sized
  define self, "f6/4567", Rm-and-subop, No-trailer, Plain
  define self, "f7/4567", Rm-and-subop, No-trailer, Sized
  # decimal digits
  define self, "27 2f 37 3f", No-modrm, No-trailer, Plain
  define self, "d4-d5", No-modrm, Kind-imm8, Plain
}

fn define-bit-instructions self: (addr assembler) {
  # shift and rotate
  define self, "c0/0123457", Rm-and-subop, Kind-imm8, Plain
  define self, "c1/0123457", Rm-and-subop, Kind-imm8, Sized
  define self, "d0/0123457 d2/0123457", Rm-and-subop, No-trailer, Plain
  define self, "d1/0123457 d3/0123457", Rm-and-subop, No-trailer, Sized
  define self, "0fa4 0fac", Rm-and-reg, Kind-imm8, Sized
  define self, "0fa5 0fad", Rm-and-reg, No-trailer, Sized
  # test, change or find a bit
  define self, "0fa3 0fbc-0fbd", Rm-and-reg, No-trailer, Sized
  define self, "0fab 0fb3 0fbb", Rm-and-reg, No-trailer, Sized-lockable
  define self, "0fba/4", Rm-and-subop, Kind-imm8, Sized
  define self, "0fba/567", Rm-and-subop, Kind-imm8, Sized-lockable
  define self, "f30fbc", Rm-and-reg, No-trailer, Plain
  define self, "0fc8-0fcf", No-modrm, No-trailer, Sized  # reverse a register's bytes
  define self, "f5 f8-f9 9e-9f", No-modrm, No-trailer, Plain  # flags
}

fn define-copies self: (addr assembler) {
  define self, "88 8a", Rm-and-reg, No-trailer, Plain
  define self, "89 8b 0fb6-0fb7 0fbe-0fbf", Rm-and-reg, No-trailer, Sized
  define self, "b0-b7", No-modrm, Kind-imm8, Plain
  define self, "b8-bf", No-modrm, Kind-imm32, Sized
  define self, "c6/0", Rm-and-subop, Kind-imm8, Plain
  define self, "c7/0", Rm-and-subop, Kind-imm32, Sized
  define self, "a0 a2", Absolute-address, No-trailer, Plain
  define self, "a1 a3", Absolute-address, No-trailer, Sized
  define self, "8d", Memory-and-reg, No-trailer, Sized  # copy an address
  define self, "d7", No-modrm, No-trailer, Plain  # translate
  # swap
  define self, "86 0fb0 0fc0", Rm-and-reg, No-trailer, Lockable
  define self, "87 0fb1 0fc1", Rm-and-reg, No-trailer, Sized-lockable
  define self, "0fc7/1", Memory-and-subop, No-trailer, Lockable
  define self, "91-97", No-modrm, No-trailer, Sized
  # the stack
  define self, "50-61 9c-9d c9", No-modrm, No-trailer, Sized
  define self, "68", No-modrm, Kind-imm32, Sized
  define self, "6a", No-modrm, Kind-imm8, Sized
  define self, "8f/0 ff/6", Rm-and-subop, No-trailer, Sized
  define self, "c8", No-modrm, Kind-imm16, Sized-then-imm8
}

fn define-control self: (addr assembler) {
  # jump, call, return
  define self, "70-7f e0-e3 eb", No-modrm, Kind-disp8, Plain
  define self, "0f80-0f8f e8-e9", No-modrm, Kind-disp32, Sized
  define self, "ff/24", Rm-and-subop, No-trailer, Sized
  define self, "c2", No-modrm, Kind-imm16, Sized
  define self, "c3", No-modrm, No-trailer, Sized
  define self, "f3c3", No-modrm, No-trailer, Plain
  # copy or set a byte on each of the sixteen conditions
  define self, "0f40-0f4f", Rm-and-reg, No-trailer, Sized
  define self, "0f90-0f9f", Rm-alone, No-trailer, Plain
  # trap
  define self, "cd", No-modrm, Kind-imm8, Plain
  define self, "cc ce 0f0b", No-modrm, No-trailer, Plain
  define self, "62", Memory-and-reg, No-trailer, Sized
  # do nothing
  define self, "90", No-modrm, No-trailer, Sized
  define self, "0f1f/0", Rm-and-subop, No-trailer, Sized
  define self, "f390 f30f1efb", No-modrm, No-trailer, Plain
}

fn define-string-instructions self: (addr assembler) {
  define self, "6c 6e a4 a6 aa ac ae fc-fd", No-modrm, No-trailer, Plain
  define self, "6d 6f a5 a7 ab ad af", No-modrm, No-trailer, Sized
  # repeated
  define self, "f36c f36e f3a4 f3a6 f3aa f3ac f3ae f2a6 f2ae", No-modrm, No-trailer, Plain
  define self, "f36d f36f f3a5 f3a7 f3ab f3ad f3af f2a7 f2af", No-modrm, No-trailer, Sized
}

fn define-system-instructions self: (addr assembler) {
  # segment registers
  define self, "8c/012345 8e/02345", Rm-and-reg, No-trailer, Sized
  define self, "06-07 0e 16-17 1e-1f 0fa0-0fa1 0fa8-0fa9", No-modrm, No-trailer, Sized
  define self, "c4-c5 0fb2 0fb4-0fb5", Memory-and-reg, No-trailer, Sized
  # far jumps, calls and returns
  define self, "9a ea", No-modrm, Kind-imm32, Sized-then-imm16
  define self, "ff/35", Memory-and-subop, No-trailer, Sized
  define self, "ca", No-modrm, Kind-imm16, Sized
  define self, "cb cf", No-modrm, No-trailer, Sized
  # descriptors
  define self, "0f00/012345 0f01/46", Rm-and-subop, No-trailer, Sized
  define self, "0f01/01237", Memory-and-subop, No-trailer, Sized
  define self, "0f02-0f03", Rm-and-reg, No-trailer, Sized
  define self, "63", Rm-and-reg, No-trailer, Plain
  # ports
  define self, "e4 e6", No-modrm, Kind-imm8, Plain
  define self, "e5 e7", No-modrm, Kind-imm8, Sized
  define self, "ec ee", No-modrm, No-trailer, Plain
  define self, "ed ef", No-modrm, No-trailer, Sized
  # the processor
  define self, "0f20/0234 0f22/0234 0f21 0f23", Direct-and-reg, No-trailer, Plain
  define self, "f4 fa-fb 0f06 0f08-0f09 0f30-0f35 0fa2 0faa", No-modrm, No-trailer, Plain
}

fn define-x87-instructions self: (addr assembler) {
  define self, "d8 d9/0234567 da db/02357 dc dd/023467 de df/0234567", Memory-and-subop, No-trailer, Plain
  define self, "9b d8c0-d8ff d9c0-d9d0 d9e0-d9e1 d9e4-d9e5 d9e8-d9ee d9f0-d9ff", No-modrm, No-trailer, Plain
  define self, "dac0-dadf dae9 dbc0-dbdf dbe2-dbe3 dbe8-dbf7 dcc0-dccf dce0-dcff", No-modrm, No-trailer, Plain
  define self, "ddc0-ddc7 ddd0-ddef dec0-decf ded9 dee0-deff dfe0 dfe8-dff7", No-modrm, No-trailer, Plain
}

fn define-float-instructions self: (addr assembler) {
  # four floats, and two doubles
  define self, "0f10-0f12 0f14-0f16 0f28-0f2a 0f2c-0f2f 0f51-0f5f", Rm-and-reg, No-trailer, Plain
  define self, "660f10-660f11 660f14-660f15 660f28-660f2a 660f2c-660f2f 660f51 660f54-660f5f", Rm-and-reg, No-trailer, Plain
  define self, "0f13 0f17 0f2b 660f12-660f13 660f16-660f17 660f2b", Memory-and-reg, No-trailer, Plain
  define self, "0f50 660f50", Direct-and-reg, No-trailer, Plain
  # one float, and one double
  define self, "f30f10-f30f11 f30f2a f30f2c-f30f2d f30f51-f30f53 f30f58-f30f5f", Rm-and-reg, No-trailer, Plain
  define self, "f20f10-f20f11 f20f2a f20f2c-f20f2d f20f51 f20f58-f20f5a f20f5c-f20f5f", Rm-and-reg, No-trailer, Plain
  define self, "660fe6 f20fe6 f30fe6", Rm-and-reg, No-trailer, Plain  # between doubles and integers
  define self, "0fc2 660fc2 f20fc2 f30fc2 0fc6 660fc6", Rm-and-reg, Kind-imm8, Plain  # mask, select
  define self, "0fae/0123", Memory-and-subop, No-trailer, Plain  # the state
}

fn define-vector-instructions self: (addr assembler) {
  define self, "0f60-0f6b 0f6e-0f6f 0f74-0f76 0f7e-0f7f", Rm-and-reg, No-trailer, Mmx-and-xmm
  define self, "0fd1-0fd5 0fd8-0fe5 0fe8-0fef 0ff1-0ff6 0ff8-0ffe", Rm-and-reg, No-trailer, Mmx-and-xmm
  define self, "0f70 0fc4", Rm-and-reg, Kind-imm8, Mmx-and-xmm
  define self, "0f71-0f72/246 0f73/26", Direct-and-subop, Kind-imm8, Mmx-and-xmm
  define self, "0fc5", Direct-and-reg, Kind-imm8, Mmx-and-xmm
  define self, "0fd7 0ff7", Direct-and-reg, No-trailer, Mmx-and-xmm
  define self, "0fe7", Memory-and-reg, No-trailer, Mmx-and-xmm
  # on xmm registers alone
  define self, "660f6c-660f6d 660fd6 f30f6f f30f7e-f30f7f", Rm-and-reg, No-trailer, Plain
  define self, "f20f70 f30f70", Rm-and-reg, Kind-imm8, Plain
  define self, "660f73/37", Direct-and-subop, Kind-imm8, Plain
  define self, "f20fd6 f30fd6", Direct-and-reg, No-trailer, Plain
  # the end of MMX, and the cache
  define self, "0f77 0faee8 0faef0 0faef8", No-modrm, No-trailer, Plain
  define self, "0fc3", Memory-and-reg, No-trailer, Plain
  define self, "0f18/0123 0fae/7", Memory-and-subop, No-trailer, Plain
}
