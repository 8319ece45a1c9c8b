# The one namespace of labels, and which names can be in it.

fn start-labels self: (addr assembler) {
  var labels: (addr handle array place) <- get self, labels
  populate labels, First-length
  reserve-words self, Subx-registers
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

# The current word is the label's definition.
fn define-label self: (addr assembler), label: int {
  check-name-is-free self, label
  {
    break-if self.word.initial = '$'
    increment self.function-count
    copy-to self.function, self.function-count
  }
  var labels: (addr array place) <- lookup self.labels
  var at: int <- copy label
  var target: (addr place) <- index labels, at
  {
    break-if target.defined? = 0/false
    define-label-again self, label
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

fn check-name-is-free self: (addr assembler), label: int {
  var text: (addr array byte) <- lookup self.sources.text.bytes
  var end: int <- copy self.word.end
  end <- decrement
  var id: int <- find-constant self, self.word.start, end
  {
    break-if id != Not-found
    break-if self.macros.names.count = 0
    var names: (addr name-table) <- address self.macros.names
    id <- find-name names, text, self.word.start, end
  }
  break-if id = Not-found
  note-label-error self, self.line-start, "a constant or a macro has this name too", label
}

# A `$` label may be defined once in each function.
fn define-label-again self: (addr assembler), label: int {
  var labels: (addr array place) <- lookup self.labels
  var at: int <- copy label
  var first: (addr place) <- index labels, at
  {
    break-if self.word.initial != '$'
    var of-first: int <- local-label self, label, first.function
    var own: int <- local-label self, label, self.function
    labels <- lookup self.labels
    first <- index labels, at
    var target: (addr place) <- index labels, of-first
    copy-object first, target
    copy-to first.local?, 1/true
    target <- index labels, own
    break-if target.defined? != 0/false
    mark-place self, target
    return
  }
  first <- index labels, at
  copy-to first.repeated?, 1/true
  note-label-error self, self.line-start, "this label is defined twice", label
}

# The id of one function's own label. Its name starts with a newline, as none in the source can.
fn local-label self: (addr assembler), label: int, function: int -> _: int {
  var name: (addr byte-buffer) <- get self, local-name
  copy-to name.size, 0
  put-byte name, '\n'
  put-little-endian name, label, 4
  put-little-endian name, function, 4
  var bytes: (addr array byte) <- lookup name.bytes
  var names: (addr name-table) <- get self, label-names
  var id: int <- intern names, bytes, 0, name.size
  make-room-for-label self, id
  return id
}

# The id of what a label means in a function.
fn label-seen-from self: (addr assembler), label: int, function: int -> _: int {
  var labels: (addr array place) <- lookup self.labels
  var id: int <- copy label
  var named: (addr place) <- index labels, id
  {
    break-if named.local? = 0/false
    id <- local-label self, label, function
  }
  return id
}

# Makes `target` stand for the next byte to be emitted.
fn mark-place self: (addr assembler), target: (addr place) {
  copy-to target.defined?, 1/true
  copy-to target.function, self.function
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
  break-if target.defined? != 0/false
  enter-segment self, self.code-segment
  mark-place self, target
  var number: int <- copy 0
  {
    var test: int <- int-at tests, number
    emit-call self, Means-label, test
    number <- increment
    loop-if number < tests.count
  }
  emit-instruction self, 0xc3/return
}
