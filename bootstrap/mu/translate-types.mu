# All that the back end knows: the program, the function being translated, and what has been linked.
#
# A *location* says where an instruction finds an operand. It is two ints, `at` and `value`. `at` is a
# register's number, or one of these kinds; the first two have their base register added.
const At-word 0x10  # memory at offset `value`
const At-byte 0x20
const At-number 0x30  # the number `value`
const At-constant 0x40  # the function's float constant number `value`
const At-frame 0x15  # a word behind ebp
const At-stack 0x14  # a word behind esp
const Kind-bits 0xf0
const Register-bits 0xf

# A set of registers has one bit for each.
const General-registers 0xcf
const Low-byte-registers 0x0f
const Float-registers 0xff00

# A *label* is four times a number, plus one of these.
const Label-loop 0  # of a block
const Label-break 1
const Label-skip 2  # past a few instructions of one statement
const Label-fail 3  # code after the function that reports a failed check

# The codes of the conditions that checks branch on.
const If-overflow 0
const If-above-or-equal 3
const If-equal 4
const If-not-equal 5
const If-below-or-equal 6

# A *moment* is twice a statement's position for its reading, and one more for its writing.
const Never 0x7fffffff

# What is decided about a variable before any code is written.
type variable-plan {
  end: int  # the moment when it is last needed
  weight: int  # its uses, those in loops counting for more
  loops-outside: int  # how many loops were open at its declaration
  register: int  # Not-found for one in memory
  successor: int  # of a named variable: when the next one in its register is declared
  offset: int  # from ebp: its own memory, or the slot that keeps the variable it hides, or 0
  slots-in-use: int  # bytes, once it is declared
  stack-in-use: int
}

type block-plan {
  loops?: boolean
  # A jump from a nested block needs a label, since SubX's `break` and `loop` mean the innermost.
  loops-from-afar?: boolean
  breaks-from-afar?: boolean
  # How things stood when it opened.
  marked-variables: int
  stack-top: int
}

type register-plan {
  tenant: int  # the automatic variable that took it last, or Not-found
  named-until: int
  next-named: int
  live-until: int  # while translating: when the variables declared in it so far are last needed
}

# A place in the draft for a jump or an epilogue, which can be written only at the end.
type gap {
  text-offset: int
  depth: int
  label: int  # Not-found for an epilogue
  condition: int
  innermost?: boolean
  end: int  # the size of the code just after it
}

type location {
  at: int  # Not-found for none
  value: int
}

# A call to make when a check fails.
type failure {
  line: int
  routine: int  # a name
  first: location
  second: location
  third: int  # a number, or Not-found
}

# The operands of one instruction, by field. Not-found stands for none.
type instruction-fields {
  rm32: location
  r32: int
  in-opcode: int
  immediate: int  # an operand
  immediate-field: int
  write-back: location  # where a result belongs that was made in a borrowed register,
  written: int  # which is this one
  stand-in: int  # holds ecx's value while ecx holds the count of a shift
}

type array-access {
  base: int
  offset: int  # from the base to the header
  first-element: int  # from the base
  bytes: int  # of the elements together; Not-found unless it is an array in the frame or in a record
  length: int  # likewise
  element-size: int
  scale: int  # the shift that multiplies by that size; Not-found where x86 has none
}

# A label of the library's SubX that does not start with `$`, and all up to the next such label.
type library-part {
  file: int
  first-line: int
  code?: boolean
  text: span
  reached?: boolean
}

# What a line of SubX is.
const Line-empty 0
const Line-code-header 1
const Line-data-header 2
const Line-label 3
const Line-constant 4
const Line-other 5

# What defines a name.
const Defined-nowhere 0
const Defined-by-function 1
const Defined-by-own-label 2
const Defined-by-part 3
const Defined-by-linker 4  # `run-tests`
const Defined-as-no-label 5  # a constant or a macro of the program's SubX

type linker {
  own-files: int  # how many of the sources are the program's own
  own-ranges: int-vector  # the starts and ends of its SubX, with macros expanded
  macros: macro-set
  own-labels: int-vector  # by name: Not-found, or else how the program's SubX defines it
  own-tests: int-vector  # the names of those labels that are tests
  segments: int-vector  # the names of the data segments that it adds
  segment-name-ends: int-vector  # by name: where the name ends in its first header, or Not-found
  in-data?: boolean  # where the scan of SubX has got to
  line-names: int-vector  # the starts and ends of the names in one line of it
  parts: (handle array library-part)
  part-count: int
  part-labels: int-vector  # by name: the part that defines it, or Not-found
  function-labels: int-vector  # by function: a name
  reached-functions: int-vector  # by function: 1 or 0
  run-tests-reached?: boolean
  pending-functions: int-vector
  pending-parts: int-vector
}

type translator {
  program: program
  linker: linker

  # The text (translate-code.mu).
  text: byte-buffer
  other-text: byte-buffer  # the finished text while a draft is written, and then the draft
  size: int  # the draft's machine code takes no more bytes than this
  depth: int  # how many blocks are open
  opcode-at: int  # where in the text the latest instruction starts

  # The plan for the function.
  function: int
  label: int  # a name
  outputs: int  # a set of registers
  variables: (handle array variable-plan)
  blocks: (handle array block-plan)
  registers: (handle array register-plan)
  clobbers: int-vector  # the statements that overwrite a fixed register, mostly eax
  makes-system-call?: boolean
  shows-registers?: boolean
  nesting: int-vector  # a stack, within one pass
  saved-floats: int  # the xmm registers to keep for the caller
  fixed-size: int  # the distance from ebp to the last slot
  has-stack-variables?: boolean
  overwritten: int  # the registers that the function writes

  # What the draft leaves for later.
  gaps: (handle array gap)
  gap-count: int
  label-offsets: int-vector  # by label: where it stands in the code, if every jump is long
  skips: int
  failures: (handle array failure)
  failure-count: int
  constants: int-vector

  # The statement being translated.
  position: int
  line: int
  block: int
  reachable?: boolean
  hiders: int-vector  # the variables in scope that keep a hidden one in a slot
  marked-variables: int
  stack-top: int  # where the latest stack variable in scope starts, from ebp
  stack-top-known?: boolean  # every way here leaves esp there
  latest-large-variable: int  # a statement

  # The registers that it is working with (translate-operands.mu).
  taken: int  # its operands' and those lent to it
  spare: int  # its output, if that can hold something else until the last instruction
  pushed: int-vector
}

# The stack may move this far without being touched, and still meet its guard page.
const Largest-untouched-stack 2048
const Most-inline-words 16
const General-save-area 24
