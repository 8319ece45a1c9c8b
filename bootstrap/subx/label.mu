# The one namespace of labels, and which names can be in it.

fn start-labels self: (addr assembler) {
  var labels: (addr handle array place) <- get self, labels
  populate labels, First-length
  reserve-words self, "eax ecx edx ebx esp ebp esi edi"
  reserve-words self, "al cl dl bl ah ch dh bh"
  reserve-words self, "xmm0 xmm1 xmm2 xmm3 xmm4 xmm5 xmm6 xmm7"
  var names: (addr name-table) <- get self, label-names
  fix-name-id names, Reserved-loop, "loop"
  fix-name-id names, Reserved-break, "break"
  fix-name-id names, Reserved-placeholder, "."
}

fn reserve-words self: (addr assembler), list: (addr array byte) {
  var names: (addr name-table) <- get self, label-names
  var words: (addr array byte) <- copy list
  var size: int <- length words
  var start: int <- copy 0
  {
    var end: int <- find-byte words, start, size, ' '
    intern names, words, start, end
    start <- copy end
    start <- increment
    loop-if start < size
  }
}

# The id of the register that some of the source names, or Not-found. Its low three bits are its number.
fn find-register self: (addr assembler), start: int, end: int -> _: int {
  var text: (addr array byte) <- lookup self.sources.text.bytes
  var names: (addr name-table) <- get self, label-names
  var id: int <- find-name names, text, start, end
  {
    break-if id >= Register-count
    return id
  }
  return Not-found
}

# The id of the label that some of the source names, whether or not it is defined.
fn intern-label self: (addr assembler), start: int, end: int -> _: int {
  var text: (addr array byte) <- lookup self.sources.text.bytes
  var names: (addr name-table) <- get self, label-names
  var known: int <- copy names.count
  var label: int <- intern names, text, start, end
  {
    break-if label < known
    make-room-for-label self, label
    copy-to self.repeatable?, 0/false  # many labels are used only once
  }
  return label
}

fn intern-label-string self: (addr assembler), name: (addr array byte) -> _: int {
  var names: (addr name-table) <- get self, label-names
  var label: int <- intern-string names, name
  make-room-for-label self, label
  return label
}

fn make-room-for-label self: (addr assembler), label: int {
  var labels: (addr array place) <- lookup self.labels
  var count: int <- length labels
  break-if label < count
  var labels-handle: (addr handle array place) <- get self, labels
  grow-array labels-handle
}

# The id of the label that the current word spells, up to `end`. Refuses a name that cannot be a label.
fn parse-label-name self: (addr assembler), end: int -> _: int {
  var text: (addr array byte) <- lookup self.sources.text.bytes
  {
    var valid?: boolean <- label-spelling? text, self.word.start, end
    break-if valid? = 0/false
    var label: int <- intern-label self, self.word.start, end
    break-if label < Reserved-count
    return label
  }
  refuse-word self, "this cannot be a label"
  return 0
}

fn label-spelling? source: (addr array byte), start: int, end: int -> _: boolean {
  var text: (addr array byte) <- copy source
  flawed: {
    break-if start = end
    var initial: int <- byte-at text, start
    break-if initial = '%'
    break-if initial = '*'
    break-if initial = '{'
    break-if initial = '}'
    var number?: boolean <- number-like? text, start, end
    break-if number? != 0/false
    var position: int <- copy start
    {
      break-if position = end
      var next: (addr byte) <- index text, position
      var character: byte <- copy-byte *next
      position <- increment
      loop-if character > '/'
      break-if character <= ' ', flawed
      break-if character = '/', flawed
      break-if character = '(', flawed
      break-if character = ')', flawed
      break-if character = '"', flawed
      loop
    }
    return 1/true
  }
  return 0/false
}

fn define-label self: (addr assembler), label: int {
  var labels: (addr array place) <- lookup self.labels
  var at: int <- copy label
  var target: (addr place) <- index labels, at
  {
    break-if target.definitions = 0
    increment target.definitions
    note-label-error self, self.line-start, "this label is defined twice", label
    return
  }
  mark-place self, target
  break-if self.current-segment != self.code-segment
  var names: (addr name-table) <- get self, label-names
  var start: int, end: int <- name-range names, label
  var spellings: (addr array byte) <- lookup names.spellings.bytes
  var test?: boolean <- range-starts-with? spellings, start, end, "test-"
  break-if test? = 0/false
  var tests: (addr int-vector) <- get self, tests
  push-int tests, label
}

# Makes `target` stand for the next byte to be emitted.
fn mark-place self: (addr assembler), target: (addr place) {
  copy-to target.definitions, 1
  copy-to target.segment, self.current-segment
  copy-to target.offset, self.out.size
  copy-to target.position, self.line-start
}

# Ends the code with a `run-tests` that calls each test, if there are any and the program has none.
fn generate-run-tests self: (addr assembler) {
  var tests: (addr int-vector) <- get self, tests
  break-if tests.count = 0
  var label: int <- intern-label-string self, "run-tests"
  var labels: (addr array place) <- lookup self.labels
  var target: (addr place) <- index labels, label
  break-if target.definitions != 0
  enter-segment self, self.code-segment
  mark-place self, target
  var number: int <- copy 0
  {
    var test: int <- int-at tests, number
    emit-call self, test
    number <- increment
    loop-if number < tests.count
  }
  emit-instruction self, 0xc3/return
}
