# The rows of the primitives table (primitives.mu), and the values that its columns take.

type primitive-table {
  forms: (handle array form)
  form-count: int
  conditions: (handle array condition)
  condition-count: int
}

# One way to write a primitive. Its texts are names, which `put-name` writes.
type form {
  name: int
  operation: int
  output: int
  output-field: int
  first-shape: int
  first-field: int
  second-shape: int
  second-field: int
  instruction: int  # the SubX instruction without its operands; Not-found where the operation takes several
  short-opcode: int  # replaces the opcode when the immediate fits a signed byte; or Not-found
  flags: int
  added?: boolean  # a program's own function of this name wins over it
  next: int  # the next form of the same name, or Not-found
}

# No output, no inout, no field.
const None 0

# Outputs. One that is updated has its old value as the first operand.
const Writes-general 1
const Writes-xmm 2
const Updates-general 3
const Updates-xmm 4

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

# What a form computes.
const Op-copy 0
const Op-copy-byte 1
const Op-compare 2
const Op-float-compare 3
const Op-int-to-float 4
const Op-round 5
# Arithmetic: from Op-add to Op-truncate.
const Op-add 6
const Op-subtract 7
const Op-and 8
const Op-or 9
const Op-xor 10
const Op-increment 11
const Op-decrement 12
const Op-negate 13
const Op-not 14
const Op-multiply 15
const Op-divide 16
const Op-remainder 17
const Op-shift-left 18
const Op-shift-right 19
const Op-shift-right-signed 20
const Op-float-add 21
const Op-float-subtract 22
const Op-float-multiply 23
const Op-float-divide 24
const Op-float-min 25
const Op-float-max 26
const Op-reciprocal 27
const Op-square-root 28
const Op-inverse-square-root 29
const Op-truncate 30
# On objects.
const Op-address 31
const Op-get 32
const Op-index 33
const Op-index-by-offset 34
const Op-compute-offset 35
const Op-length 36
const Op-lookup 37
const Op-allocate 38
const Op-populate 39
const Op-populate-stream 40
const Op-copy-object 41
const Op-clear-object 42
const Op-read-from-stream 43
const Op-write-to-stream 44

# What follows `break-if-` or `loop-if-`.
type condition {
  name: int
  test: int
  code: int  # the low four bits of the jump's opcode; the opposite condition differs in the lowest bit
}

const Test-equal 0
const Test-signed 1
const Test-unsigned 2
const Test-float 3
const Test-carry 4
const Test-overflow 5
