# The assembler's state, and the records in it. main.mu says how the files fit together.

# ---- The instruction table (x86.mu, rows.mu, opcode.mu)

# What an instruction's ModR/M byte holds.
const No-instruction 0
const No-modrm 1
const Absolute-address 2  # there is none, but a displacement stands in its place
const Rm-alone 3
const Rm-and-reg 4
const Rm-and-subop 5
const Memory-and-reg 6  # mod 3 is not allowed
const Memory-and-subop 7
const Direct-and-reg 8  # only mod 3 is allowed
const Direct-and-subop 9

const No-trailer -1

# A row's traits, one bit each.
const Has-form-after-66 1
const Lockable 2
const Then-imm8 4  # a second immediate
const Then-imm16 8
const Then-either 0xc

# The sets of them that occur.
const Plain 0
const Sized 1  # after 66, its operands have 16 bits
const Mmx-and-xmm 1  # after 66, it works on xmm registers
const Sized-lockable 3
const Sized-then-imm8 5
const Sized-then-imm16 9

const Unknown-stem 0
const First-x87-stem 13
const Branch-target-stem 0xf30f1e  # the one stem that is no opcode by itself

# A row for each of 21 stems, 256 last bytes and 8 middle fields.
const Row-count 43008

type instruction-row {
  modrm: int
  trailer: int  # the kind of the immediate or the jump target that comes after the address
  traits: int
}

const Escape 0x0f
const Prefix-lock 0xf0
const Prefix-operand-size 0x66
const Prefix-address-size 0x67

# The prefixes of the current instruction, one of each kind: the byte, or 0.
type instruction-prefixes {
  lock: int
  repeat: int
  segment: int
  operand-size: int
  address-size: int
}

# ---- Words and fields (word.mu, field.mu)

type source-word {
  start: int
  datum-end: int  # where its metadata starts
  end: int
  initial: int  # the byte at `start`
}

# The metadata that says which field a word fills.
const Kind-mod 0
const Kind-rm32 1
const Kind-xm32 2
const Kind-r32 3
const Kind-x32 4
const Kind-subop 5
const Kind-base 6
const Kind-index 7
const Kind-scale 8
const Kind-disp8 9
const Kind-disp16 10
const Kind-disp32 11
const Kind-imm8 12
const Kind-imm16 13
const Kind-imm32 14
const Kind-count 15

type kind-row {
  slot: int
  size: int
  largest-negative: int  # as a magnitude
  largest-positive: int
}

# What a field stands for, and so what its value is.
const Means-number 0
const Means-label 1  # the label's id
const Means-string 2  # an offset in the segment's `literals`
const Means-loop 3  # in a reference, the place in `block-edges`
const Means-break 4  # likewise
const Means-sum 5  # a position in `sum-ranges`; it may be a character, or a label that is spelled like either

# ---- Sums and constants (wide.mu, sum.mu, constant.mu)

# A number of 33 bits: `high` is 0, or -1 if it is negative.
type wide {
  low: int
  high: int
  weight: int  # how many more addresses were added than subtracted
}

# When a sum is worked out decides what its names may be.
const While-defining 0  # constants, whose values may not be known yet
const While-assembling 1  # constants
const While-linking 2  # labels too

type sum-reader {
  time: int
  line: int  # a position in the line that errors name
  start: int  # of the next token
  token-end: int
  end: int
  chain: int  # how many constants wait for this one
  function: int  # which decides what a `$` label means
  failed?: boolean
}

type constant {
  value-start: int
  value-end: int
  known?: boolean
  value: wide
}

# ---- Instructions (instruction.mu, sigil.mu)

# The parts of an encoding that one word may fill.
const Slot-mod 0
const Slot-rm 1
const Slot-reg 2
const Slot-subop 3
const Slot-base 4
const Slot-index 5
const Slot-scale 6
const Slot-displacement 7
const Slot-immediate 8
const Slot-second-immediate 9
const Slot-count 10

type operand-slot {
  size: int  # 0 while the slot is empty
  meaning: int
  value: int
}

const Mod-indirect 0
const Mod-disp8 1
const Mod-disp32 2
const Mod-direct 3

const Esp 4  # as rm it asks for a SIB byte, and as an index it means none
const Ebp 5  # as rm or base under mod 0 it asks for a bare disp32
const Absolute-16 6  # as the rm of a 16-bit address under mod 0 it asks for a bare disp16

# An address in brackets: base + index<<scale + label + offset.
type address-sum {
  base: int  # or Not-found
  index: int
  scale: int
  label: int  # or 0, which is the id of a register
  offset: wide
}

# ---- Labels and blocks (label.mu, blocks.mu)

# The first ids in `label-names` go to the words that cannot be labels, registers first.
const First-byte-register 8
const First-float-register 16
const Register-count 24
const Reserved-loop 24
const Reserved-break 25
const Reserved-placeholder 26
const Reserved-count 27

# What a label or a brace marks.
type place {
  defined?: boolean
  repeated?: boolean  # which is an error
  local?: boolean  # whether several functions define it, each under a name of its own (`local-label`)
  function: int
  segment: int
  offset: int
  position: int  # of the first line that defines it
}

# ---- Segments and the holes in them (segment.mu, link.mu)

const Page-size 0x1000

type segment {
  contents: byte-buffer  # with one spare byte in place of each padding
  paddings: int-vector  # positions in the assembler's `paddings`
  literals: byte-buffer  # the strings that it refers to; they end up in `data`
  position: int  # of its first header
  runnable?: boolean
  writable?: boolean
  function: int  # the one that its latest label started
  address: int  # as requested, until the layout is made
  contents-address: int  # after any strings at its start
  size: int
  overflowed?: boolean  # whether it ends past the last address
  file-offset: int
  file-size: int
  literals-address: int
}

const Reserve 0
const Align 1
const Pad-to 2

# Space whose size may depend on its address.
type padding {
  kind: int
  amount: int
  offset: int  # of its spare byte
  position: int
  end-address: int
}

const Use-address 0
const Use-distance 1  # from the end of the hole

# A hole in a segment, and what belongs there.
type reference {
  segment: int
  offset: int
  function: int
  kind: int
  use: int
  meaning: int
  value: int
  position: int
}

# What the first occurrence of a line made (cache.mu).
type cached-line {
  code-start: int
  code-end: int
  first-reference: int
  reference-end: int
}

type assembler {
  sources: source-set

  macros: macro-set
  constant-names: name-table
  constants: (handle array constant)
  sum-ranges: int-vector

  # Tables
  rows: (handle array instruction-row)
  kind-names: name-table
  kinds: (handle array kind-row)

  # The line being read
  line-start: int
  position: int
  word: source-word
  prefixes: instruction-prefixes
  slots: (handle array operand-slot)
  filled-count: int
  addend: int  # what a sigil adds to its label
  argument-starts: int-vector
  repeatable?: boolean  # whether the line is worth remembering

  # Segments, by the id of their names
  segment-names: name-table
  segments: (handle array segment)
  current-segment: int
  code-segment: int
  strings-segment: int
  strings-first?: boolean  # whether they go at its start
  paddings: (handle array padding)
  padding-count: int
  out: byte-buffer  # the current segment's contents, which are copied back when it is left

  # Labels, by the id of their names
  label-names: name-table
  labels: (handle array place)
  tests: int-vector
  function: int  # a number for the current one
  function-count: int
  local-name: byte-buffer

  # Blocks. Each has two places in a row: its start and its end.
  block-edges: (handle array place)
  edge-count: int
  open-blocks: int-vector
  unpaired-brace?: boolean

  references: (handle array reference)
  reference-count: int

  line-texts: name-table
  cached-lines: (handle array cached-line)

  # The earliest of the errors that span more than one line
  link-error: byte-buffer
  link-error-position: int
}

# The length that a growable array starts with.
const First-length 64
