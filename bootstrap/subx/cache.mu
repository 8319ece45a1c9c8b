# Most lines of a program repeat, and one that was seen before needs no parsing or checking.
# Its bytes and holes are copied from its first occurrence, where the holes are still empty.
#
# A line's whole text is compared, and its code depends on nothing else, so the cache never changes
# the output.

# Like `assemble-statement`, for a line of the code segment.
fn assemble-line-through-cache assembler: (addr assembler), initial: int {
  var self: (addr assembler) <- copy assembler
  var text: (addr array byte) <- lookup self.sources.text.bytes
  var end: int, hash: int <- hash-line text, self.line-start
  var texts: (addr name-table) <- get self, line-texts
  var id: int <- find-hashed-name texts, text, self.line-start, end, hash
  {
    break-if id = Not-found
    copy-to self.position, end
    repeat-line self, id
    return
  }
  var code-start: int <- copy self.out.size
  var first-reference: int <- copy self.reference-count
  copy-to self.repeatable?, 0/false
  assemble-statement self, initial
  break-if self.repeatable? = 0/false
  id <- add-name texts, text, self.line-start, end, hash
  remember-line self, id, code-start, first-reference
}

# The position of the next newline, and a hash of the text before it.
fn hash-line source: (addr array byte), start: int -> _: int, _: int {
  var text: (addr array byte) <- copy source
  var position: int <- copy start
  position <- decrement
  var hash: int <- copy Hash-seed
  {
    position <- increment
    var next: (addr byte) <- index text, position
    var character: byte <- copy-byte *next
    hash <- xor character
    hash <- multiply Hash-multiplier
    loop-if character != '\n'
  }
  var high: int <- copy hash
  high <- shift-right 15
  hash <- xor high
  return position, hash
}

fn remember-line self: (addr assembler), id: int, code-start: int, first-reference: int {
  var lines: (addr array cached-line) <- lookup self.cached-lines
  var at: int <- length lines
  {
    break-if id < at
    var lines-handle: (addr handle array cached-line) <- get self, cached-lines
    grow-array lines-handle
    lines <- lookup self.cached-lines
  }
  at <- copy id
  var line: (addr cached-line) <- index lines, at
  copy-to line.code-start, code-start
  copy-to line.code-end, self.out.size
  copy-to line.first-reference, first-reference
  copy-to line.reference-end, self.reference-count
}

fn repeat-line assembler: (addr assembler), id: int {
  var self: (addr assembler) <- copy assembler
  var lines: (addr array cached-line) <- lookup self.cached-lines
  var number: int <- copy id
  var line: (addr cached-line) <- index lines, number
  number <- copy line.first-reference
  {
    break-if number = line.reference-end
    repeat-reference self, number, line.code-start
    number <- increment
    loop
  }
  var out: (addr byte-buffer) <- get self, out
  var code: (addr array byte) <- lookup out.bytes
  put-range out, code, line.code-start, line.code-end
}

# Notes a hole like the one that a line at `old-start` had, in the line that is about to be copied.
fn repeat-reference self: (addr assembler), number: int, old-start: int {
  var references: (addr array reference) <- lookup self.references
  var at: int <- copy number
  var old: (addr reference) <- index references, at
  var offset: int <- copy old.offset
  offset <- subtract old-start
  offset <- add self.out.size
  add-reference self, offset, old.meaning, old.value, old.kind, old.use
}
