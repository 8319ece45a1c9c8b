# The one namespace of labels, and which names can be in it.

fn start-labels self: (addr assembler) {
  populate &self.labels, First-length
  reserve-words self, Subx-registers
  fix-name-id &self.label-names, Reserved-loop, "loop"
  fix-name-id &self.label-names, Reserved-break, "break"
  fix-name-id &self.label-names, Reserved-placeholder, "."
}

fn reserve-words self: (addr assembler), list: (addr array byte) {
  var size: int <- length list
  var start: int <- copy 0
  {
    var end: int <- find-byte list, start, size, ' '
    intern &self.label-names, list, start, end
    start <- copy end
    start <- increment
    loop-if start < size
  }
}

# The id of the register that some of the source names, or Not-found. Its low three bits are its number.
fn find-register self: (addr assembler), start: int, end: int -> _: int {
  var id: int <- find-name &self.label-names, self.sources.text.bytes, start, end
  {
    break-if id >= Register-count
    return id
  }
  return Not-found
}

# The id of the label that some of the source names, whether or not it is defined.
fn intern-label self: (addr assembler), start: int, end: int -> _: int {
  var known: int <- copy self.label-names.count
  var label: int <- intern &self.label-names, self.sources.text.bytes, start, end
  {
    break-if label < known
    make-room-for-label self, label
    copy-to self.repeatable?, 0/false  # many labels are used only once
  }
  return label
}

fn intern-label-string self: (addr assembler), name: (addr array byte) -> _: int {
  var label: int <- intern-string &self.label-names, name
  make-room-for-label self, label
  return label
}

fn make-room-for-label self: (addr assembler), label: int {
  var room: int <- length self.labels
  grow-if-full &self.labels, room, label
}

# The id of the label that the current word spells, up to `end`. Refuses a name that cannot be a label.
fn parse-label-name self: (addr assembler), end: int -> _: int {
  {
    var valid?: boolean <- label-spelling? self.sources.text.bytes, self.word.start, end
    break-unless valid?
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
  var target: (addr place) <- copy &self.labels[label]
  {
    break-unless target.defined?
    define-label-again self, label
    return
  }
  mark-place self, target
  break-if self.current-segment != self.code-segment
  var start: int, end: int <- name-range &self.label-names, label
  var test?: boolean <- range-starts-with? self.label-names.spellings.bytes, start, end, "test-"
  break-unless test?
  push-int &self.tests, label
}

fn check-name-is-free self: (addr assembler), label: int {
  var end: int <- copy self.word.end
  end <- decrement
  var id: int <- find-constant self, self.word.start, end
  {
    break-if id != Not-found
    break-if self.macros.names.count = 0
    id <- find-name &self.macros.names, self.sources.text.bytes, self.word.start, end
  }
  break-if id = Not-found
  note-label-error self, self.line-start, "a constant or a macro has this name too", label
}

# A `$` label may be defined once in each function.
fn define-label-again self: (addr assembler), label: int {
  var labels: (addr array place) <- copy self.labels
  var first: (addr place) <- copy &labels[label]
  {
    break-if self.word.initial != '$'
    var of-first: int <- local-label self, label, first.function
    var own: int <- local-label self, label, self.function
    labels <- copy self.labels
    first <- copy &labels[label]
    var target: (addr place) <- copy &labels[of-first]
    copy-object first, target
    copy-to first.local?, 1/true
    target <- copy &labels[own]
    break-if target.defined?
    mark-place self, target
    return
  }
  first <- copy &labels[label]
  copy-to first.repeated?, 1/true
  note-label-error self, self.line-start, "this label is defined twice", label
}

# The id of one function's own label. Its name starts with a newline, as none in the source can.
fn local-label self: (addr assembler), label: int, function: int -> _: int {
  var name: (addr byte-buffer) <- copy &self.local-name
  copy-to name.size, 0
  put-byte name, '\n'
  put-little-endian name, label, 4
  put-little-endian name, function, 4
  var id: int <- intern &self.label-names, name.bytes, 0, name.size
  make-room-for-label self, id
  return id
}

# The id of what a label means in a function.
fn label-seen-from self: (addr assembler), label: int, function: int -> _: int {
  var id: int <- copy label
  {
    break-unless self.labels[id].local?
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
  break-if self.tests.count = 0
  var label: int <- intern-label-string self, "run-tests"
  var target: (addr place) <- copy &self.labels[label]
  break-if target.defined?
  enter-segment self, self.code-segment
  mark-place self, target
  var number: int <- copy 0
  {
    emit-call self, Means-label, self.tests.items[number]
    number <- increment
    loop-if number < self.tests.count
  }
  emit-instruction self, 0xc3/return
}
