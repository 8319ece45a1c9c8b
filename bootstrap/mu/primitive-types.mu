# The rows of the primitives table (primitives.mu), and the values that its columns take.

type primitive-table {
  forms: (handle array form)
  form-count: int
  latest-form: int
  conditions: (handle array condition)
  condition-count: int
}

# One way to write a primitive. Its texts are names, which `put-name` writes.
type form {
  name: int
  operation: int
  output: int  # None, Writes-general, Writes-xmm or Writes-pair
  updates?: boolean  # the output's old value is the first operand
  output-field: int
  first-shape: int
  first-field: int
  second-shape: int
  second-field: int
  instruction: int  # the SubX instruction without its operands; Not-found where the operation takes several
  short-opcode: int  # replaces the opcode when the immediate fits a signed byte; or Not-found
  routine: int  # what the library does it with, or Not-found
  flags: int
  added?: boolean  # a program's own function of this name wins over it
  next: int  # the next form of the same name, or Not-found
}

# No output, no inout, no field.
const None 0

# Outputs: a class of register, and a bit that says whether the old value is read.
const Writes-general 0x10
const Writes-xmm 0x20
const Writes-pair 0x30
const Updates-general 0x11
const Updates-xmm 0x21
const Output-class 0xf0
const Output-updated 0x01

# What an inout may be, one bit each. "Int" is any word that is not a float.
const Shape-int 0x1  # read from a general register or from memory
const Shape-float 0x2  # read from an xmm register, from memory or from a float literal
const Shape-int-in-memory 0x4
const Shape-float-in-memory 0x8  # or a float literal
const Shape-int-target 0x10  # memory that gets the result
const Shape-float-target 0x20
const Shape-number 0x40
const Shape-text 0x80
const Shape-word 0x100  # an int, a number or a text
const Shape-object 0x200  # memory of any size, named for its address

# Where an operand goes in the instruction.
const Rm32 1
const Rm8 2
const R32 3
const R8 4
const Both 5  # rm32 and r32
const In-opcode 6  # the register's number is added to the opcode
const Imm 7
const Imm8 8  # only the literal's low byte counts
const In-cl 9  # in ecx, as the count of a shift
const Implied 10  # the operation's own translation places it

# What a branch sees after the statement.
const Flags-kept 0
const Flags-set 1
const Flags-set-by-floats 2
const Flags-undefined 3
const Flags-undefined-through-addr 4
const Flags-set-but-carry 5
const Flags-set-by-count 6  # a count of 0 keeps them

# Which rule checks a form's types. Only some of them need a translation of their own.
const Op-arithmetic 0  # one instruction on any numbers
const Op-copy 1
const Op-copy-byte 2
const Op-reinterpret 3
const Op-compare 4
const Op-int-to-float 5
const Op-round 6
const Op-with-carry 7
const Op-divide 8
const Op-remainder 9
const Op-divide-unsigned 10
const Op-remainder-unsigned 11
const Op-multiply-wide 12
const Op-address 13
const Op-get 14
const Op-index 15
const Op-index-by-offset 16
const Op-compute-offset 17
const Op-length 18
const Op-lookup 19
const Op-allocate 20
const Op-populate 21
const Op-populate-stream 22
const Op-clear-object 23
const Op-copy-object 24
const Op-read-from-stream 25
const Op-write-to-stream 26

# What follows `break-if-` or `loop-if-`.
type condition {
  name: int
  relation: int  # the name without its `addr` or `float`
  test: int
  code: int  # the low four bits of the jump's opcode; the opposite condition differs in the lowest bit
}

const Condition-unequal 1  # its row

const Test-equal 0
const Test-signed 1
const Test-unsigned 2
const Test-float 3
const Test-carry 4
const Test-overflow 5
