# A checked function body: what the checker makes, and the translator starts from.
#
# Names, types and constants are resolved, and nothing in it can be refused any more. Statements that
# follow an unconditional jump are left out, with the blocks and variables they declare.
# Records refer to each other by position in their arrays. Not-found stands for none.

# Only the first `...-count` elements of each array are in use.
type function-body {
  variables: (handle array variable)  # the parameters, then the locals in order of declaration
  variable-count: int
  blocks: (handle array block)  # in order of opening; the first is the function's own
  block-count: int
  statements: (handle array statement)  # the first opens block 0, and the last closes it
  statement-count: int
  operands: (handle array operand)
  operand-count: int
  strings: byte-buffer  # the bytes of the string literals, escapes decoded
}

# A range of the source text.
type span {
  start: int
  end: int
}

type block {
  parent: int  # block 0 names itself
  open: int  # a statement
  close: int
}

const Home-parameter 0
const Home-stack 1
const Home-named 2  # in the register that it names
const Home-automatic 3  # in a register that the compiler picks

const Array-header-size 4
const Stream-header-size 12

const Handle-size 8

type variable {
  name: int  # Not-found for a temporary
  type-text: span
  home: int
  offset: int  # of a parameter: its distance above the first
  header-size: int  # of a stack variable; all starts as zero but a header's last word, the size of what follows
  register: int  # that it names
  hides: int  # the variable that held that register, and has it back once this one's block is left
  size: int  # in bytes, with the header and not rounded up; four in a register
  type: int
  block: int  # its scope ends where this closes
  declared-at: int  # a statement; 0 for a parameter
  depth: int  # how many blocks are open where it is declared
  on-heap?: boolean  # it is a stream that a slice could outlive
  # For check-ranges.mu: how many statements assign it, and the operand with the array that all take an element of.
  assignments: int
  array: int
}

# What a statement does, and what its `subject` is.
const Action-open 0  # a block
const Action-close 1  # a block
const Action-declare 2  # a stack variable
const Action-primitive 3  # a form
const Action-call 4  # a function; there is an output for every result, or for none
const Action-return 5
const Action-break 6  # a block
const Action-loop 7  # a block

type statement {
  action: int
  subject: int
  size: int  # of a primitive's element or object, in bytes
  condition: int  # of a break or a loop
  line: int
  text: span  # first word to last; empty in all but the first statement of a line
  outputs: int  # the operands from here up to `inouts`
  inouts: int  # the operands from here up to `end`
  end: int
}

const Place-literal 0  # `value` is a number, or the bits of a float
const Place-text 1  # a static array of the body's strings from `value` up to `text-end`, or table number `value`
const Place-register 2  # `variable` is named or automatic
const Place-frame 3  # memory at offset `value` in `variable`, a parameter or a stack variable
const Place-indirect 4  # memory at offset `value` from the addr in `variable`, which may have any home

# What an operand's type does not tell.
const Origin-other 0
const Origin-character 1  # a literal such as 'a'
const Origin-table 2  # a table, or something in one

type operand {
  place: int
  variable: int  # Not-found for a literal or a text
  value: int
  text-end: int
  size: int  # the bytes of memory that it covers, and four for anything else
  float?: boolean
  header-size: int  # of an array or a stream; 0 for an array field
  origin: int
  # For the checker alone.
  type: int
  word: span
}

# Registers are numbered as x86 does, with the xmm registers after the eight general ones.
const Eax 0
const Ecx 1
const Edx 2
const Ebx 3
const Esp 4
const Ebp 5
const Esi 6
const Edi 7
const Xmm0 8
const Register-count 16
