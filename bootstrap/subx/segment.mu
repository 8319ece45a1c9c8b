# Segments, and the bytes and holes that go into the current one.

const No-code-yet -2  # unlike any `current-segment`
const Most-segments 100  # older kernels read only one page of program headers

fn start-segments self: (addr assembler) {
  copy-to self.current-segment, Not-found
  copy-to self.code-segment, No-code-yet
  populate &self.segments, First-length
  populate &self.references, First-length
  populate &self.paddings, First-length
}

# Obeys a header. Only a segment's first header says where it goes.
fn enter-named-segment self: (addr assembler), name-start: int, name-end: int, placed?: boolean, requested: int {
  var count: int <- copy self.segment-names.count
  var number: int <- intern &self.segment-names, self.sources.text.bytes, name-start, name-end
  {
    break-if number < count
    var code?: boolean <- range-is? self.sources.text.bytes, name-start, name-end, "code"
    add-segment self, number, requested, code?
    {
      break-unless code?
      copy-to self.code-segment, number
    }
    {
      break-if number != Most-segments
      note-link-error self, self.line-start, "the program has too many segments"
    }
    break-if placed?
    note-link-error self, self.line-start, "a segment's first header needs an address"
  }
  enter-segment self, number
}

fn add-segment self: (addr assembler), number: int, requested: int, code?: boolean {
  var room: int <- length self.segments
  grow-if-full &self.segments, room, number
  var new: (addr segment) <- copy &self.segments[number]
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
  var entered: (addr segment) <- copy &self.segments[number]
  copy-object &entered.contents, &self.out
  copy-to self.function, entered.function
}

fn leave-segment self: (addr assembler) {
  break-if self.current-segment = Not-found
  var left: (addr segment) <- copy &self.segments[self.current-segment]
  copy-object &self.out, &left.contents
  copy-to left.function, self.function
}

# The spare byte keeps a label before the padding apart from one after it.
fn add-padding self: (addr assembler), kind: int, amount: int {
  var id: int <- copy self.padding-count
  var room: int <- length self.paddings
  grow-if-full &self.paddings, room, id
  increment self.padding-count
  var new: (addr padding) <- copy &self.paddings[id]
  copy-to new.kind, kind
  copy-to new.amount, amount
  copy-to new.offset, self.out.size
  copy-to new.position, self.line-start
  emit-byte self, 0
  push-int &self.segments[self.current-segment].paddings, id
}

fn emit-byte self: (addr assembler), value: int {
  put-byte &self.out, value
}

# Emits a number, or else a hole for the linker to fill.
fn emit-field self: (addr assembler), meaning: int, value: int, kind: int, use: int {
  var slot: int, size: int <- slot-and-size self, kind
  {
    break-if meaning = Means-number
    add-reference self, self.out.size, meaning, value, kind, use
    copy-to value, 0
  }
  put-little-endian &self.out, value, size
}

fn add-reference assembler: (addr assembler), offset: int, meaning: int, value: int, kind: int, use: int {
  {
    break-if meaning = Means-string
    break-if meaning = Means-label
    break-if meaning = Means-sum
    var edge: int <- innermost-edge assembler, meaning
    copy-to value, edge
  }
  var number: int <- copy assembler.reference-count
  var room: int <- length assembler.references
  grow-if-full &assembler.references, room, number
  increment assembler.reference-count
  var new: (addr reference) <- copy &assembler.references[number]
  copy-to new.segment, assembler.current-segment
  copy-to new.offset, offset
  copy-to new.function, assembler.function
  copy-to new.kind, kind
  copy-to new.use, use
  copy-to new.meaning, meaning
  copy-to new.value, value
  copy-to new.position, assembler.line-start
}
