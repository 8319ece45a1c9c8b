# Most lines of a program repeat, and one that was seen before needs no parsing or checking.
# Its bytes and holes are copied from its first occurrence, where the holes are still empty.
#
# A line's whole text is compared, and its code depends on nothing else, so the cache never changes
# the output.

# Like `assemble-statement`, for a line of the code segment.
fn assemble-line-through-cache assembler: (addr assembler), initial: int {
  var end: int, hash: int <- hash-line assembler.sources.text.bytes, assembler.line-start
  var id: int <- find-hashed-name &assembler.line-texts, assembler.sources.text.bytes, assembler.line-start, end, hash
  {
    break-if id = Not-found
    copy-to assembler.position, end
    repeat-line assembler, id
    return
  }
  var code-start: int <- copy assembler.out.size
  var first-reference: int <- copy assembler.reference-count
  copy-to assembler.repeatable?, 0/false
  assemble-statement assembler, initial
  break-unless assembler.repeatable?
  id <- add-name &assembler.line-texts, assembler.sources.text.bytes, assembler.line-start, end, hash
  remember-line assembler, id, code-start, first-reference
}

# The position of the next newline, and a hash of the text before it.
fn hash-line source: (addr array byte), start: int -> _: int, _: int {
  var position: int <- copy start
  position <- decrement
  var hash: int <- copy Hash-seed
  {
    position <- increment
    hash <- xor source[position]
    hash <- multiply Hash-multiplier
    loop-if source[position] != '\n'
  }
  var high: int <- copy hash
  high <- shift-right 15
  hash <- xor high
  return position, hash
}

fn remember-line self: (addr assembler), id: int, code-start: int, first-reference: int {
  var room: int <- length self.cached-lines
  grow-if-full &self.cached-lines, room, id
  var line: (addr cached-line) <- copy &self.cached-lines[id]
  copy-to line.code-start, code-start
  copy-to line.code-end, self.out.size
  copy-to line.first-reference, first-reference
  copy-to line.reference-end, self.reference-count
}

fn repeat-line assembler: (addr assembler), id: int {
  var number: int <- copy id
  var line: (addr cached-line) <- copy &assembler.cached-lines[number]
  number <- copy line.first-reference
  {
    break-if number = line.reference-end
    repeat-reference assembler, number, line.code-start
    number <- increment
    loop
  }
  put-range &assembler.out, assembler.out.bytes, line.code-start, line.code-end
}

# Notes a hole like the one that a line at `old-start` had, in the line that is about to be copied.
fn repeat-reference self: (addr assembler), number: int, old-start: int {
  var old: (addr reference) <- copy &self.references[number]
  var offset: int <- copy old.offset
  offset <- subtract old-start
  offset <- add self.out.size
  add-reference self, offset, old.meaning, old.value, old.kind, old.use
}
