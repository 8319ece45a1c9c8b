# Reads the lines in order. A line that is wrong by itself is refused at once.

fn assemble-lines assembler: (addr assembler) {
  var self: (addr assembler) <- copy assembler
  var text: (addr array byte) <- lookup self.sources.text.bytes
  var position: int <- copy 0
  {
    break-if position >= self.sources.text.size
    var next: (addr byte) <- index text, position
    var initial: byte <- copy-byte *next
    position <- increment
    loop-if initial = ' '
    loop-if initial = '\n'
    loop-if initial = '\t'
    loop-if initial = '\r'
    {
      break-if initial = '#'
      position <- decrement
      copy-to self.line-start, position
      assemble-line self, initial
      position <- copy self.position
      next <- index text, position
      initial <- copy-byte *next
    }
    loop-if initial = '\n'
    position <- find-byte text, position, self.sources.text.size, '\n'
    loop
  }
}

# Assembles the statement at `line-start`, and leaves `position` at the line's comment or its end.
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
      break-if header? != 0/false
      refuse-line self, "this line is in no segment; start with `== code 0x09000000`"
    }
    assemble-header self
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
    var text: (addr array byte) <- lookup self.sources.text.bytes
    var name-end: int <- copy self.word.end
    name-end <- decrement
    var last: int <- byte-at text, name-end
    break-if last != ':'
    var label: int <- parse-label-name self, name-end
    expect-end-of-line self
    define-label self, label
    return
  }
  {
    var header?: boolean <- word-is? self, "=="
    break-if header? = 0/false
    assemble-header self
    return
  }
  {
    var bytes?: boolean <- word-is? self, "bytes"
    break-if bytes? = 0/false
    assemble-data-words self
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
  break-if more? = 0/false
  assemble-data-word self
  loop
}

# header = "==" name [address]
fn assemble-header self: (addr assembler) {
  {
    var named?: boolean <- next-word self
    break-if named? != 0/false
    refuse-line self, "this segment has no name"
  }
  {
    break-if self.word.initial != '*'
    refuse-word self, "a segment's name cannot be a sigil"
  }
  var name-start: int <- copy self.word.start
  var name-end: int <- copy self.word.end
  var placed?: boolean <- next-word self
  var requested: int <- copy 0
  {
    break-if placed? = 0/false
    requested <- parse-segment-address self
    expect-end-of-line self
  }
  enter-named-segment self, name-start, name-end, placed?, requested
}

fn parse-segment-address self: (addr assembler) -> _: int {
  var requested: int <- parse-number self, self.word.start, self.word.datum-end, Kind-imm32
  {
    break-if self.word.initial != '-'
    break-if requested = 0
    refuse-word self, "an address cannot be negative"
  }
  return requested
}
