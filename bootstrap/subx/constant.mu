# Finds each `const` line, and works out its value. A constant may be made of others, in any order.

const Longest-chain 64

fn define-constants self: (addr assembler) {
  populate &self.constants, First-length
  var line: int <- copy self.sources.expansion-start
  {
    line <- find-subx-line self.sources.text.bytes, line, self.sources.text.size, "const"
    break-if line = self.sources.text.size
    declare-constant self, line
    line <- next-subx-line self.sources.text.bytes, line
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
  check-definable &self.sources, line, self.word.start, self.word.end
  var count: int <- copy self.constant-names.count
  var id: int <- intern &self.constant-names, self.sources.text.bytes, self.word.start, self.word.end
  {
    break-if id = count
    refuse-word self, "this name is defined twice"
  }
  var room: int <- length self.constants
  grow-if-full &self.constants, room, id
  next-operand self
  {
    var sign?: boolean <- word-is? self, "="
    break-unless sign?
    refuse-line self, "a constant is defined without `=`"
  }
  copy-to self.constants[id].value-start, self.word.start
  copy-to self.constants[id].value-end, self.word.datum-end
  expect-end-of-line self
}

# `chain` is how many constants wait for this one.
fn solve-constant self: (addr assembler), id: int, chain: int {
  var solved: (addr constant) <- copy &self.constants[id]
  break-if solved.known?
  var sum-reader: sum-reader
  copy-to sum-reader.time, While-defining
  copy-to sum-reader.line, solved.value-start
  copy-to sum-reader.chain, chain
  evaluate self, &sum-reader, solved.value-start, solved.value-end, &solved.value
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
  copy-object &self.constants[id].value, out
}

# The id of the constant that some of the source names, or Not-found.
fn find-constant self: (addr assembler), start: int, end: int -> _: int {
  {
    break-if self.constant-names.count != 0
    return Not-found
  }
  var id: int <- find-name &self.constant-names, self.sources.text.bytes, start, end
  return id
}
