# The primitives: one row per form, and one per branch condition.
#
# The checker takes the first row whose name and shapes fit a statement. The translator puts each
# operand in the field that its row names.
#
# The columns are: name, operation, output and its field, two inouts' shapes and fields, instruction, flags.

fn define-primitives self: (addr program) {
  populate &self.primitives.forms, 1
  populate &self.primitives.conditions, 1
  define-copies self
  define-integer-arithmetic self
  define-comparisons self
  define-float-arithmetic self
  define-object-primitives self
  define-conditions self
}

fn define-copies self: (addr program) {
  form-row self, "copy", Op-copy, Writes-general, R32, Shape-int, Rm32, None, None, "8b/->", Flags-kept
  form-row self, "copy", Op-copy, Writes-general, In-opcode, Shape-number, Imm, None, None, "b8/copy", Flags-kept
  form-row self, "copy", Op-copy, Writes-general, In-opcode, Shape-text, Imm, None, None, "b8/copy", Flags-kept
  form-row self, "copy", Op-copy, Writes-xmm, R32, Shape-float, Rm32, None, None, "f3 0f 10/->", Flags-kept
  form-row self, "copy-to", Op-copy, None, None, Shape-int-target, Rm32, Shape-int, R32, "89/<-", Flags-kept
  form-row self, "copy-to", Op-copy, None, None, Shape-int-target, Rm32, Shape-number, Imm, "c7 0/subop/copy", Flags-kept
  form-row self, "copy-to", Op-copy, None, None, Shape-float-target, Rm32, Shape-float, R32, "f3 0f 11/<-", Flags-kept
  form-row self, "copy-byte", Op-copy-byte, Writes-general, R32, Shape-int, Rm8, None, None, "0f b6/byte->", Flags-kept
  form-row self, "copy-byte", Op-copy-byte, Writes-general, In-opcode, Shape-number, Imm8, None, None, "b8/copy", Flags-kept
  form-row self, "copy-byte-to", Op-copy-byte, None, None, Shape-int-target, Rm8, Shape-int, R8, "88/byte<-", Flags-kept
  form-row self, "copy-byte-to", Op-copy-byte, None, None, Shape-int-target, Rm8, Shape-number, Imm8, "c6 0/subop/copy-byte", Flags-kept
  mark-as-added self
  form-row self, "reinterpret", Op-reinterpret, Writes-general, R32, Shape-float-in-memory, Rm32, None, None, "8b/->", Flags-kept
  form-row self, "reinterpret", Op-reinterpret, Writes-xmm, R32, Shape-int-in-memory, Rm32, None, None, "f3 0f 10/->", Flags-kept
}

fn define-integer-arithmetic self: (addr program) {
  binary-rows self, "add", "03/add", "add-to", "01/add-to", "81 0/subop/add"
  binary-rows self, "subtract", "2b/subtract", "subtract-from", "29/subtract-from", "81 5/subop/subtract"
  binary-rows self, "and", "23/and", "and-with", "21/and-with", "81 4/subop/and"
  binary-rows self, "or", "0b/or", "or-with", "09/or-with", "81 1/subop/or"
  binary-rows self, "xor", "33/xor", "xor-with", "31/xor-with", "81 6/subop/xor"
  var first: int <- copy self.primitives.form-count
  binary-rows self, "add-with-carry", "13/add-with-carry", "add-with-carry", "11/add-with-carry", "81 2/subop/add-with-carry"
  binary-rows self, "subtract-with-borrow", "1b/subtract-with-borrow", "subtract-with-borrow", "19/subtract-with-borrow", "81 3/subop/subtract-with-borrow"
  mark-rows-as-added self, first, Op-with-carry
  unary-rows self, "increment", In-opcode, "40/increment", "ff 0/subop/increment", Flags-set-but-carry
  unary-rows self, "decrement", In-opcode, "48/decrement", "ff 1/subop/decrement", Flags-set-but-carry
  unary-rows self, "negate", Rm32, "f7 3/subop/negate", "f7 3/subop/negate", Flags-set
  unary-rows self, "not", Rm32, "f7 2/subop/not", "f7 2/subop/not", Flags-kept
  form-row self, "multiply", Op-arithmetic, Updates-general, R32, Shape-int, Rm32, None, None, "0f af/multiply", Flags-set
  form-row self, "multiply", Op-arithmetic, Updates-general, Both, Shape-number, Imm, None, None, "69/multiply", Flags-set
  give-short-opcode self, "6b"
  mark-as-added self
  form-row self, "multiply-wide", Op-multiply-wide, Writes-pair, Implied, Shape-word, Implied, Shape-word, Rm32, "f7 4/subop/multiply-wide", Flags-set
  mark-as-added self
  division-rows self, Op-divide, "divide", "f7 7/subop/divide"
  division-rows self, Op-remainder, "remainder", "f7 7/subop/divide"
  division-rows self, Op-divide-unsigned, "divide-unsigned", "f7 6/subop/divide-unsigned"
  division-rows self, Op-remainder-unsigned, "remainder-unsigned", "f7 6/subop/divide-unsigned"
  shift-rows self, "shift-left", "c1 4/subop/shift-left", "d3 4/subop/shift-left"
  shift-rows self, "shift-right", "c1 5/subop/shift-right", "d3 5/subop/shift-right"
  shift-rows self, "shift-right-signed", "c1 7/subop/shift-right-signed", "d3 7/subop/shift-right-signed"
  first <- copy self.primitives.form-count
  shift-rows self, "rotate-left", "c1 0/subop/rotate-left", "d3 0/subop/rotate-left"
  shift-rows self, "rotate-right", "c1 1/subop/rotate-right", "d3 1/subop/rotate-right"
  form-row self, "reverse-bytes", Op-arithmetic, Updates-general, In-opcode, None, None, None, None, "0f c8/reverse-bytes", Flags-kept
  mark-rows-as-added self, first, Op-arithmetic
}

fn binary-rows self: (addr program), name: (addr array byte), to-register: (addr array byte), memory-name: (addr array byte), to-memory: (addr array byte), with-number: (addr array byte) {
  form-row self, name, Op-arithmetic, Updates-general, R32, Shape-int, Rm32, None, None, to-register, Flags-set
  form-row self, name, Op-arithmetic, Updates-general, Rm32, Shape-number, Imm, None, None, with-number, Flags-set
  give-short-opcode self, "83"
  form-row self, memory-name, Op-arithmetic, None, None, Shape-int-target, Rm32, Shape-int, R32, to-memory, Flags-set
  form-row self, memory-name, Op-arithmetic, None, None, Shape-int-target, Rm32, Shape-number, Imm, with-number, Flags-set
  give-short-opcode self, "83"
}

fn unary-rows self: (addr program), name: (addr array byte), field: int, on-register: (addr array byte), on-memory: (addr array byte), flags: int {
  form-row self, name, Op-arithmetic, Updates-general, field, None, None, None, None, on-register, flags
  form-row self, name, Op-arithmetic, None, None, Shape-int-target, Rm32, None, None, on-memory, flags
}

fn division-rows self: (addr program), operation: int, name: (addr array byte), divide: (addr array byte) {
  form-row self, name, operation, Updates-general, Implied, Shape-int, Rm32, None, None, divide, Flags-undefined
  mark-as-added self
  form-row self, name, operation, Updates-general, Implied, Shape-number, Rm32, None, None, divide, Flags-undefined
  mark-as-added self
}

fn shift-rows self: (addr program), name: (addr array byte), by-number: (addr array byte), by-variable: (addr array byte) {
  form-row self, name, Op-arithmetic, Updates-general, Rm32, Shape-number, Imm8, None, None, by-number, Flags-set-by-count
  form-row self, name, Op-arithmetic, Updates-general, Rm32, Shape-int, In-cl, None, None, by-variable, Flags-set-by-count
  mark-as-added self
  form-row self, name, Op-arithmetic, None, None, Shape-int-target, Rm32, Shape-number, Imm8, by-number, Flags-set-by-count
  form-row self, name, Op-arithmetic, None, None, Shape-int-target, Rm32, Shape-int, In-cl, by-variable, Flags-set-by-count
  mark-as-added self
}

fn define-comparisons self: (addr program) {
  form-row self, "compare", Op-compare, None, None, Shape-int-in-memory, Rm32, Shape-int, R32, "39/compare", Flags-set
  form-row self, "compare", Op-compare, None, None, Shape-int, R32, Shape-int, Rm32, "3b/compare", Flags-set
  form-row self, "compare", Op-compare, None, None, Shape-int, Rm32, Shape-number, Imm, "81 7/subop/compare", Flags-set
  give-short-opcode self, "83"
  form-row self, "compare", Op-compare, None, None, Shape-float, R32, Shape-float, Rm32, "0f 2f/compare", Flags-set-by-floats
}

fn define-float-arithmetic self: (addr program) {
  float-row self, "add", Op-arithmetic, Updates-xmm, Shape-float, "f3 0f 58/add"
  float-row self, "subtract", Op-arithmetic, Updates-xmm, Shape-float, "f3 0f 5c/subtract"
  float-row self, "multiply", Op-arithmetic, Updates-xmm, Shape-float, "f3 0f 59/multiply"
  float-row self, "divide", Op-arithmetic, Updates-xmm, Shape-float, "f3 0f 5e/divide"
  float-row self, "min", Op-arithmetic, Updates-xmm, Shape-float, "f3 0f 5d/min"
  float-row self, "max", Op-arithmetic, Updates-xmm, Shape-float, "f3 0f 5f/max"
  float-row self, "reciprocal", Op-arithmetic, Writes-xmm, Shape-float, "f3 0f 53/reciprocal"
  float-row self, "square-root", Op-arithmetic, Writes-xmm, Shape-float, "f3 0f 51/square-root"
  float-row self, "inverse-square-root", Op-arithmetic, Writes-xmm, Shape-float, "f3 0f 52/inverse-square-root"
  float-row self, "convert", Op-int-to-float, Writes-xmm, Shape-int, "f3 0f 2a/convert-to-float"
  float-row self, "convert", Op-round, Writes-general, Shape-float, "f3 0f 2d/convert-to-int"
  float-row self, "truncate", Op-arithmetic, Writes-general, Shape-float, "f3 0f 2c/truncate"
}

fn float-row self: (addr program), name: (addr array byte), operation: int, output: int, shape: int, instruction: (addr array byte) {
  form-row self, name, operation, output, R32, shape, Rm32, None, None, instruction, Flags-kept
}

fn define-object-primitives self: (addr program) {
  form-row self, "address", Op-address, Writes-general, R32, Shape-object, Rm32, None, None, "8d/address", Flags-kept
  form-row self, "get", Op-get, Writes-general, R32, Shape-object, Rm32, None, None, "8d/address", Flags-undefined-through-addr
  access-row self, "index", Op-index, Shape-word
  access-row self, "index", Op-index-by-offset, Shape-word
  access-row self, "compute-offset", Op-compute-offset, Shape-word
  access-row self, "length", Op-length, None
  access-row self, "lookup", Op-lookup, None
  routine-row self, "allocate", Op-allocate, None, "__allocate"
  routine-row self, "populate", Op-populate, Shape-word, "__populate"
  routine-row self, "populate-stream", Op-populate-stream, Shape-word, "__populate-stream"
  routine-row self, "copy-object", Op-copy-object, Shape-word, "copy-bytes"
  routine-row self, "clear-object", Op-clear-object, None, "zero-out"
  routine-row self, "read-from-stream", Op-read-from-stream, Shape-word, "read-from-stream"
  routine-row self, "write-to-stream", Op-write-to-stream, Shape-word, "write-to-stream"
}

# A few instructions compute one word from an array or a handle.
fn access-row self: (addr program), name: (addr array byte), operation: int, second-shape: int {
  form-row self, name, operation, Writes-general, Implied, Shape-object, Implied, second-shape, Implied, 0/no-instruction, Flags-undefined
}

# A routine of the library takes the inouts, and then the size of the object.
fn routine-row self: (addr program), name: (addr array byte), operation: int, second-shape: int, routine: (addr array byte) {
  form-row self, name, operation, None, Implied, Shape-word, Implied, second-shape, Implied, 0/no-instruction, Flags-undefined
  var form: (addr form) <- copy &self.primitives.forms[self.primitives.latest-form]
  var label: int <- name-of-string self, routine
  copy-to form.routine, label
}

fn define-conditions self: (addr program) {
  condition-row self, "", "=", Test-equal, 0x4
  condition-row self, "", "!=", Test-equal, 0x5
  condition-row self, "", "<", Test-signed, 0xc
  condition-row self, "", ">", Test-signed, 0xf
  condition-row self, "", "<=", Test-signed, 0xe
  condition-row self, "", ">=", Test-signed, 0xd
  condition-row self, "addr", "<", Test-unsigned, 0x2
  condition-row self, "addr", ">", Test-unsigned, 0x7
  condition-row self, "addr", "<=", Test-unsigned, 0x6
  condition-row self, "addr", ">=", Test-unsigned, 0x3
  condition-row self, "float", "<", Test-float, 0x2
  condition-row self, "float", ">", Test-float, 0x7
  condition-row self, "float", "<=", Test-float, 0x6
  condition-row self, "float", ">=", Test-float, 0x3
  condition-row self, "", "carry", Test-carry, 0x2
  condition-row self, "", "not-carry", Test-carry, 0x3
  condition-row self, "", "overflow", Test-overflow, 0x0
  condition-row self, "", "not-overflow", Test-overflow, 0x1
}

fn form-row self: (addr program), name: (addr array byte), operation: int, output: int, output-field: int, first-shape: int, first-field: int, second-shape: int, second-field: int, instruction: (addr array byte), flags: int {
  var id: int <- copy self.primitives.form-count
  var room: int <- length self.primitives.forms
  grow-if-full &self.primitives.forms, room, id
  increment self.primitives.form-count
  copy-to self.primitives.latest-form, id
  var form: (addr form) <- copy &self.primitives.forms[id]
  var text: int <- name-of-string self, name
  copy-to form.name, text
  copy-to form.operation, operation
  copy-to form.output, output
  and-with form.output, Output-class
  and-with output, Output-updated
  copy-to form.updates?, output
  copy-to form.output-field, output-field
  copy-to form.first-shape, first-shape
  copy-to form.first-field, first-field
  copy-to form.second-shape, second-shape
  copy-to form.second-field, second-field
  copy-to form.instruction, Not-found
  {
    break-if instruction = 0
    text <- name-of-string self, instruction
    copy-to form.instruction, text
  }
  copy-to form.short-opcode, Not-found
  copy-to form.routine, Not-found
  copy-to form.flags, flags
  copy-to form.next, Not-found
  link-form self, form.name, id
}

# Puts a form at the end of its name's list.
fn link-form self: (addr program), name: int, id: int {
  var earlier: int <- fact self, name, Fact-form
  {
    break-if earlier != Not-found
    set-fact self, name, Fact-form, id
    return
  }
  {
    var form: (addr form) <- copy &self.primitives.forms[earlier]
    earlier <- copy form.next
    loop-if earlier != Not-found
    copy-to form.next, id
  }
}

# Amends the latest row.
fn give-short-opcode self: (addr program), opcode: (addr array byte) {
  var text: int <- name-of-string self, opcode
  copy-to self.primitives.forms[self.primitives.latest-form].short-opcode, text
}

# Amends the latest row.
fn mark-as-added self: (addr program) {
  copy-to self.primitives.forms[self.primitives.latest-form].added?, 1/true
}

# Amends the rows from `first` on, and gives them their operation.
fn mark-rows-as-added self: (addr program), first: int, operation: int {
  copy-to self.primitives.forms[first].added?, 1/true
  copy-to self.primitives.forms[first].operation, operation
  increment first
  loop-if first < self.primitives.form-count
}

# Its name is the two texts joined.
fn condition-row self: (addr program), order: (addr array byte), relation: (addr array byte), test: int, code: int {
  var id: int <- copy self.primitives.condition-count
  var room: int <- length self.primitives.conditions
  grow-if-full &self.primitives.conditions, room, id
  increment self.primitives.condition-count
  var condition: (addr condition) <- copy &self.primitives.conditions[id]
  var name: int <- name-of-string self, relation
  copy-to condition.relation, name
  name <- name-of-joined self, order, relation
  copy-to condition.name, name
  copy-to condition.test, test
  copy-to condition.code, code
  define-branch self, "break-if-", name, Action-break, id
  define-branch self, "loop-if-", name, Action-loop, id
}

# The branch is called `stem`, followed by the name `ending` unless that is Not-found.
fn define-branch self: (addr program), stem: (addr array byte), ending: int, action: int, condition: int {
  var byte-buffer: byte-buffer
  put-string &byte-buffer, stem
  {
    break-if ending = Not-found
    put-name &byte-buffer, &self.names, ending
  }
  var name: int <- name-of-text self, byte-buffer.bytes, 0, byte-buffer.size
  set-fact self, name, Fact-action, action
  set-fact self, name, Fact-condition, condition
}
