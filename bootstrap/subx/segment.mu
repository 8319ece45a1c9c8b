# Segments, and the bytes and holes that go into the current one.

const No-code-yet -2  # unlike any `current-segment`
const Most-segments 100  # older kernels read only one page of program headers

fn start-segments self: (addr assembler) {
  copy-to self.current-segment, Not-found
  copy-to self.code-segment, No-code-yet
  var segments: (addr handle array segment) <- get self, segments
  populate segments, First-length
  var references: (addr handle array reference) <- get self, references
  populate references, First-length
  var paddings: (addr handle array padding) <- get self, paddings
  populate paddings, First-length
}

# Obeys a header. Only a segment's first header says where it goes.
fn enter-named-segment self: (addr assembler), name-start: int, name-end: int, placed?: boolean, requested: int {
  var text: (addr array byte) <- lookup self.sources.text.bytes
  var names: (addr name-table) <- get self, segment-names
  var count: int <- copy names.count
  var number: int <- intern names, text, name-start, name-end
  {
    break-if number < count
    var code?: boolean <- range-is? text, name-start, name-end, "code"
    add-segment self, number, requested, code?
    {
      break-if code? = 0/false
      copy-to self.code-segment, number
    }
    {
      break-if number != Most-segments
      note-link-error self, self.line-start, "the program has too many segments"
    }
    break-if placed? != 0/false
    note-link-error self, self.line-start, "a segment's first header needs an address"
  }
  enter-segment self, number
}

fn add-segment self: (addr assembler), number: int, requested: int, code?: boolean {
  var segments: (addr array segment) <- lookup self.segments
  var at: int <- length segments
  {
    break-if number < at
    var segments-handle: (addr handle array segment) <- get self, segments
    grow-array segments-handle
    segments <- lookup self.segments
  }
  at <- copy number
  var new: (addr segment) <- index segments, at
  copy-to new.position, self.line-start
  copy-to new.address, requested
  copy-to new.runnable?, code?
  copy-to new.writable?, code?
  xor-with new.writable?, 1
  increment self.function-count
  copy-to new.function, self.function-count
}

fn enter-segment self: (addr assembler), number: int {
  leave-segment self
  copy-to self.current-segment, number
  var segments: (addr array segment) <- lookup self.segments
  var at: int <- copy number
  var entered: (addr segment) <- index segments, at
  var contents: (addr byte-buffer) <- get entered, contents
  var out: (addr byte-buffer) <- get self, out
  copy-object contents, out
  copy-to self.function, entered.function
}

fn leave-segment self: (addr assembler) {
  var number: int <- copy self.current-segment
  break-if number = Not-found
  var segments: (addr array segment) <- lookup self.segments
  var left: (addr segment) <- index segments, number
  var contents: (addr byte-buffer) <- get left, contents
  var out: (addr byte-buffer) <- get self, out
  copy-object out, contents
  copy-to left.function, self.function
}

# The spare byte keeps a label before the padding apart from one after it.
fn add-padding self: (addr assembler), kind: int, amount: int {
  var paddings: (addr array padding) <- lookup self.paddings
  var id: int <- copy self.padding-count
  {
    var capacity: int <- length paddings
    break-if id < capacity
    var paddings-handle: (addr handle array padding) <- get self, paddings
    grow-array paddings-handle
    paddings <- lookup self.paddings
  }
  increment self.padding-count
  var new: (addr padding) <- index paddings, id
  copy-to new.kind, kind
  copy-to new.amount, amount
  copy-to new.offset, self.out.size
  copy-to new.position, self.line-start
  emit-byte self, 0
  var segments: (addr array segment) <- lookup self.segments
  var number: int <- copy self.current-segment
  var current: (addr segment) <- index segments, number
  var ids: (addr int-vector) <- get current, paddings
  push-int ids, id
}

fn emit-byte self: (addr assembler), value: int {
  var out: (addr byte-buffer) <- get self, out
  put-byte out, value
}

# Emits a number, or else a hole for the linker to fill.
fn emit-field self: (addr assembler), meaning: int, value: int, kind: int, use: int {
  var slot: int, size: int <- slot-and-size self, kind
  var out: (addr byte-buffer) <- get self, out
  {
    break-if meaning = Means-number
    add-reference self, out.size, meaning, value, kind, use
    copy-to value, 0
  }
  put-little-endian out, value, size
}

fn add-reference assembler: (addr assembler), offset: int, meaning: int, value: int, kind: int, use: int {
  var self: (addr assembler) <- copy assembler
  {
    break-if meaning = Means-string
    break-if meaning = Means-label
    break-if meaning = Means-sum
    var edge: int <- innermost-edge self, meaning
    copy-to value, edge
  }
  var references: (addr array reference) <- lookup self.references
  var number: int <- copy self.reference-count
  {
    var capacity: int <- length references
    break-if number < capacity
    var references-handle: (addr handle array reference) <- get self, references
    grow-array references-handle
    references <- lookup self.references
  }
  increment self.reference-count
  var new: (addr reference) <- index references, number
  copy-to new.segment, self.current-segment
  copy-to new.offset, offset
  copy-to new.function, self.function
  copy-to new.kind, kind
  copy-to new.use, use
  copy-to new.meaning, meaning
  copy-to new.value, value
  copy-to new.position, self.line-start
}
