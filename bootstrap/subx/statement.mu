# Reads the lines in order. A line that is wrong by itself is refused at once.

fn assemble-lines assembler: (addr assembler) {
  var text: (addr array byte) <- copy assembler.sources.text.bytes
  var position: int <- copy assembler.sources.expansion-start
  {
    break-if position >= assembler.sources.text.size
    var initial: byte <- copy-byte text[position]
    position <- increment
    loop-if initial = ' '
    loop-if initial = '\n'
    loop-if initial = '\t'
    loop-if initial = '\r'
    {
      break-if initial = '#'
      position <- decrement
      copy-to assembler.line-start, position
      assemble-line assembler, initial
      position <- copy assembler.position
      initial <- copy-byte text[position]
    }
    loop-if initial = '\n'
    position <- find-byte text, position, assembler.sources.text.size, '\n'
    loop
  }
}

# Assembles the statement at `line-start`, and leaves `position` within its line.
fn assemble-line self: (addr assembler), initial: int {
  {
    # No instruction or call starts with one of these, so the cache would be no help.
    break-if initial = '$'
    break-if initial >= '{'
    break-if self.current-segment != self.code-segment
    assemble-line-through-cache self, initial
    return
  }
  assemble-statement self, initial
}

fn assemble-statement self: (addr assembler), initial: int {
  copy-to self.position, self.line-start
  {
    break-if self.current-segment != Not-found
    next-word self
    var header?: boolean <- word-is? self, "=="
    {
      break-unless header?
      assemble-header self
      return
    }
    var global?: boolean <- assemble-global-directive self
    {
      break-if global?
      refuse-line self, "this line is in no segment; start with `== code 0x09000000`"
    }
    return
  }
  {
    break-if initial != '{'
    increment self.position
    expect-end-of-line self
    open-block self
    return
  }
  {
    break-if initial != '}'
    increment self.position
    expect-end-of-line self
    close-block self
    return
  }
  {
    break-if initial != '('
    {
      break-if self.current-segment = self.code-segment
      refuse-line self, "a call cannot stand among data"
    }
    increment self.position
    copy-to self.repeatable?, 1/true
    assemble-call self
    return
  }
  next-word self
  assemble-words self
}

# Assembles a statement whose first word has been read.
fn assemble-words self: (addr assembler) {
  {
    break-if self.word.initial = '"'
    var name-end: int <- copy self.word.end
    name-end <- decrement
    break-if self.sources.text.bytes[name-end] != ':'
    var label: int <- parse-label-name self, name-end
    define-label self, label
    expect-end-of-line self
    return
  }
  {
    var header?: boolean <- word-is? self, "=="
    break-unless header?
    assemble-header self
    return
  }
  {
    break-if self.word.initial < 'a'
    var directive?: boolean <- assemble-directive self
    break-unless directive?
    return
  }
  {
    break-if self.current-segment = self.code-segment
    assemble-data-word self
    assemble-data-words self
    return
  }
  copy-to self.repeatable?, 1/true
  assemble-instruction self
}

# Assembles the rest of the line as data.
fn assemble-data-words self: (addr assembler) {
  var more?: boolean <- next-word self
  break-unless more?
  assemble-data-word self
  loop
}

# header = "==" name [address] ["rwx"]
fn assemble-header self: (addr assembler) {
  {
    var named?: boolean <- next-word self
    break-if named?
    refuse-line self, "this segment has no name"
  }
  {
    break-if self.word.initial != '*'
    refuse-word self, "a segment's name cannot be a sigil"
  }
  var name-start: int <- copy self.word.start
  var name-end: int <- copy self.word.end
  var more?: boolean <- next-word self
  var placed?: boolean <- copy 0/false
  var requested: int <- copy 0
  {
    break-unless more?
    var unplaced?: boolean <- word-is? self, "rwx"
    break-if unplaced?
    requested <- parse-segment-address self
    placed? <- copy 1/true
    more? <- next-word self
  }
  enter-named-segment self, name-start, name-end, placed?, requested
  break-unless more?
  {
    var rwx?: boolean <- word-is? self, "rwx"
    break-if rwx?
    refuse-word self, "only `rwx` or a comment can follow a segment's address"
  }
  expect-end-of-line self
  copy-to self.segments[self.current-segment].runnable?, 1/true
  copy-to self.segments[self.current-segment].writable?, 1/true
}

# Here even a word such as `abc` is a number.
fn parse-segment-address self: (addr assembler) -> _: int {
  var requested: int <- copy 0
  {
    var hex?: boolean <- hex-digits? self.sources.text.bytes, self.word.start, self.word.datum-end
    break-unless hex?
    requested <- parse-number self, self.word.start, self.word.datum-end, Kind-imm32
    return requested
  }
  requested <- parse-unsigned-amount self
  return requested
}
