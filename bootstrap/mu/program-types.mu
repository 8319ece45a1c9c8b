# All that the front end knows: the declarations, and the function that it is checking.
#
# Mu has no globals, so nearly every function takes the one `program`. Its parts refer to each other
# by number: a name, a type, a function, a record. Not-found stands for none.

# One word of the current line.
type line-word {
  text: span
  name: int  # Not-found for a literal or a deref
}

# Whose code a name is in. The program sees its own names and then the library's; the library only its own.
const Side-program 0
const Side-library 1

# A `fn` or a `sig`.
type function {
  name: int
  file: int
  side: int
  header: span  # from `fn` or `sig` to the last word of that line
  line: int  # of the header
  has-body?: boolean
  body: span  # what follows the header, with the closing brace; empty where it cannot be checked
  broken?: boolean  # the header was refused, so calls cannot be checked against it
  parameters: int  # the slots from here up to `results`
  results: int  # the slots from here up to `end`
  end: int
}

# A parameter or an output.
type slot {
  name: int
  type-text: span
  type: int
  register: int  # of an output
}

const Layout-waiting 0  # as a new record is
const Layout-placing 1
const Layout-done 2

type record {
  name: int
  side: int
  type: int
  size: int
  leaf?: boolean  # it holds nothing for the collector to follow
  fields: int  # the fields from here up to `end`
  end: int
  broken?: boolean  # a line of the definition could not be read, so fields may be missing
  layout: int
  placed: int  # the first field that has no offset yet
}

type field {
  name: int
  position: int  # of its line's first word
  type-text: span  # of an array, up to its length
  type: int
  length: int  # of an array, or Not-found
  size: int  # in bytes, not rounded up
  offset: int
}

# The value of a literal, or of a constant.
type literal {
  type: int  # Refused-type if it is malformed
  value: int  # of a table, its number
  origin: int
  side: int  # of a table
  word: span  # of a table, all its lines
}

# `name/register: type`
type binding {
  name: int
  register: int  # a name, which may not be a register's; Not-found if there is no slash
  type-start: int  # the words from here up to `type-end`
  type-end: int
  type-text: span
}

# What may have set the processor's flags, on some path to a place (check-flags.mu).
const Hazard-carry 1  # the other kind is that of floats

# Something that may be wrong with the flags (check-flags.mu).
type hazard {
  kind: int
  holds?: boolean  # on some path to here
  unchanged-since: int  # the position of an open block that they may be as old as, or Changed-in-block
}

const Changed-in-block 0x7fffffff

# What is known of a type (program-type-table.mu). Any of it may be Not-found.
type type-row {
  wrapped: int-vector  # the type that each constructor makes of this one, once that is needed
  outermost: int  # a constructor
  pointer?: boolean  # an addr or a handle
  number?: boolean  # it is that of an integer literal
  inner: int
  parameter: int  # the type parameter that it ends in
  ungrouped: int
  addr-count: int
  kind: int
  size: int  # of a built-in type
  record: int
  owner: int  # of a type parameter: the function being checked, if its parameters mention it
  bound-in: int  # of a type parameter: the latest call that gave it a meaning
  bound-to: int
}

type block-hazard {
  at-end: hazard  # what the breaks to its end bring with them
  early-use: int  # where the first statement that relies on the flags it began with is, or Not-found
}

type open-block {
  id: int
  history-mark: int  # the length of the scope's history when it opened
  floats: block-hazard
  carry: block-hazard
}

# The sizes that the body had at an unconditional jump.
type dead-code {
  depth: int  # of the jump; 0 while the code is live
  variable-count: int
  block-count: int
  statement-count: int
  operand-count: int
  strings-size: int
}

# One way in which an addr gets from one node to another (check-lifetimes.mu).
type flow {
  from: int
  to: int
  position: int
  next: int  # another flow from the same node
}

type lifetimes {
  flows: (handle array flow)
  flow-count: int
  shared-depth: int  # of the outermost variable that the shared node stands for, or Not-found
  function-restarts?: boolean  # a `loop` restarts the function, whose parameters then outlive its variables
  first-flows: int-vector  # by node
  reaches: int-vector  # by node: the depth of the deepest variable that it may point into
}

# Only the first `...-count` elements of each array are in use.
type program {
  sources: source-set
  names: name-table
  name-facts: int-vector  # a row for each name (program-names.mu)
  types: (handle array type-row)
  type-count: int
  primitives: primitive-table
  scratch: int-vector  # a stack, or a list of digits, within one function

  # The declarations, in the order of their files.
  functions: (handle array function)
  function-count: int
  slots: (handle array slot)
  slot-count: int
  records: (handle array record)
  record-count: int
  fields: (handle array field)
  field-keys: name-table  # a record and a name, numbered as the fields are
  constants: (handle array literal)
  constant-count: int
  tables: int-vector  # the constant that each is
  elements: int-vector  # of the table that was read last
  has-long-strings?: boolean  # among the constants (program-strings.mu)
  copied-bytes: int

  # The line being read.
  side: int
  next-line: int  # a position
  line: int
  words: (handle array line-word)
  word-count: int
  capacity: int  # of the type read last, or Not-found

  # The function being checked.
  function: int
  body: function-body
  open-blocks: (handle array open-block)
  depth: int  # how many are open
  history: int-vector  # of the declarations in scope (check-scope.mu)
  frame-size: int
  floats: hazard
  carry: hazard
  dead-code: dead-code
  lifetimes: lifetimes
  has-slice-fields?: boolean  # in any record
  has-slice-holder?: boolean  # a variable so far may lead to a slice
  has-ranges?: boolean  # it has a call that check-ranges.mu must look at
  call-count: int

  # The statement being checked.
  text: span
  line-has-statement?: boolean
  verb: int  # a word
  form: int  # that fits it, or Not-found
  callee: int  # or Not-found
  operands: (handle array operand)  # its outputs, and then its inouts
  inouts: int  # where those start
  operand-count: int

  # Errors (refusals.mu).
  refused?: boolean  # whether the current line was refused
  failed?: boolean  # whether any line of the function was
  error-count: int
  first-error: span
  first-message: byte-buffer
}

# The columns of a name's row.
const Fact-function 0
const Fact-library-function 1
const Fact-record 2
const Fact-library-record 3
const Fact-constant 4
const Fact-library-constant 5
const Fact-built-in-type 6
const Fact-constructor 7
const Fact-undefined-type 8  # the opaque type or type parameter that it is where no record has the name
const Fact-left-to-program 9  # the library leaves this type undefined, and means the program's if there is one
const Fact-lost 10  # a line too broken to declare anything may have been meant to declare it
const Fact-form 11  # its first as a primitive
const Fact-action 12  # of a jump
const Fact-condition 13
const Fact-variable 14
const Fact-label 15  # a position among the open blocks
const Fact-holder 16  # of a register: the variable in it
const Fact-library-verb 17
const Facts-per-name 18

# Verbs that become calls of the library.
const Verb-print 0
const Verb-eprint 1
const Verb-print-to 2
const Verb-sort 3
const Verb-sort-by 4

# Names that the code asks for (define-fixed-names). Below them are the registers, whose numbers are their names.
const Name-open-brace 16
const Name-close-brace 17
const Name-open-parenthesis 18
const Name-close-parenthesis 19
const Name-left-arrow 20
const Name-right-arrow 21
const Name-fn 22
const Name-sig 23
const Name-type 24
const Name-const 25
const Name-var 26
const Name-main 27
const Name-underscore 28
const Name-return 29
const Name-get 30
const Name-lookup 31
const Name-compare 32
const Name-copy 33
const Name-address 34
const Name-index 35
const Name-length 36
const Name-next-token-from-slice 37

# What `word-name` gives past the last word.
const End-of-line -2

# The Fact-condition of `break-if` and `loop-if`, which bring their own test, and of `break-unless` and `loop-unless`.
const Own-test -2
const Own-test-negated -3

# The constructors of types.
const Addr 0
const Handle 1
const Array 2
const Stream 3
const Offset 4
const Group 5  # parentheses that the flat form would not have: a different type with the same layout
const Constructor-count 6

const Kind-scalar 0  # arithmetic works on it
const Kind-record 1
const Kind-other 2

# Types that the code asks for (define-fixed-types).
const Int-type 0
const Byte-type 1
const Float-type 2
const Number-type 3  # of an integer literal
const Zero-type 4  # of the literal `0`
const Slice-type 5
const Refused-type 6  # an error has been reported about whatever has it
const Boolean-type 7
const Code-point-type 8
const Bytes-type 9  # (array byte)
const String-type 10  # (addr array byte)
const String-handle-type 11  # (handle array byte)
const Utf8-type 12
const Fixed-type-count 13

const Deepest-type 20
const Deepest-nesting 4096
const Largest-record 0x1000000
const Largest-frame 0x70000000
