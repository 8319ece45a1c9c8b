# Finds each `const` line, and works out its value. A constant may be made of others, in any order.

const Longest-chain 64

fn define-constants self: (addr assembler) {
  var constants: (addr handle array constant) <- get self, constants
  populate constants, First-length
  var text: (addr array byte) <- lookup self.sources.text.bytes
  var line: int <- copy self.sources.expansion-start
  {
    line <- find-subx-line text, line, self.sources.text.size, "const"
    break-if line = self.sources.text.size
    declare-constant self, line
    line <- next-subx-line text, line
    loop
  }
  var id: int <- copy 0
  {
    break-if id = self.constant-names.count
    solve-constant self, id, 0
    id <- increment
    loop
  }
}

fn declare-constant self: (addr assembler), line: int {
  copy-to self.line-start, line
  copy-to self.position, line
  next-word self
  next-operand self
  var sources: (addr source-set) <- get self, sources
  check-definable sources, line, self.word.start, self.word.end
  var text: (addr array byte) <- lookup sources.text.bytes
  var names: (addr name-table) <- get self, constant-names
  var count: int <- copy names.count
  var id: int <- intern names, text, self.word.start, self.word.end
  {
    break-if id = count
    refuse-word self, "this name is defined twice"
  }
  var constants: (addr array constant) <- lookup self.constants
  {
    count <- length constants
    break-if id < count
    var constants-handle: (addr handle array constant) <- get self, constants
    grow-array constants-handle
    constants <- lookup self.constants
  }
  var new: (addr constant) <- index constants, id
  next-operand self
  {
    var sign?: boolean <- word-is? self, "="
    break-if sign? = 0/false
    refuse-line self, "a constant is defined without `=`"
  }
  copy-to new.value-start, self.word.start
  copy-to new.value-end, self.word.datum-end
  expect-end-of-line self
}

# `chain` is how many constants wait for this one.
fn solve-constant self: (addr assembler), id: int, chain: int {
  var constants: (addr array constant) <- lookup self.constants
  var at: int <- copy id
  var solved: (addr constant) <- index constants, at
  break-if solved.known? != 0/false
  var storage: sum-reader
  var reader: (addr sum-reader) <- address storage
  copy-to reader.time, While-defining
  copy-to reader.line, solved.value-start
  copy-to reader.chain, chain
  var value: (addr wide) <- get solved, value
  evaluate self, reader, solved.value-start, solved.value-end, value
  copy-to solved.known?, 1/true
}

fn evaluate-constant self: (addr assembler), reader: (addr sum-reader), id: int, out: (addr wide) {
  {
    break-if reader.time != While-defining
    var chain: int <- copy reader.chain
    {
      break-if chain < Longest-chain
      fail-sum self, reader, "this constant depends on itself, or on a chain of over 64 later ones"
    }
    chain <- increment
    solve-constant self, id, chain
  }
  var constants: (addr array constant) <- lookup self.constants
  var at: int <- copy id
  var named: (addr constant) <- index constants, at
  var value: (addr wide) <- get named, value
  copy-object value, out
}

# The id of the constant that some of the source names, or Not-found.
fn find-constant self: (addr assembler), start: int, end: int -> _: int {
  {
    break-if self.constant-names.count != 0
    return Not-found
  }
  var text: (addr array byte) <- lookup self.sources.text.bytes
  var names: (addr name-table) <- get self, constant-names
  var id: int <- find-name names, text, start, end
  return id
}
