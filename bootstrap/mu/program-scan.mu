# The first pass over a file: enters the name of every `fn`, `sig`, `type` and `const`, and skips function bodies.
# What is refused is kept and marked where it can be, so that no use of it earlier in the text is blamed instead.

fn scan-file self: (addr program), file: int, side: int {
  var start: int, end: int <- source-range &self.sources, file
  copy-to self.side, side
  copy-to self.next-line, start
  copy-to self.line, 0
  copy-to self.refused?, 0/false
  refuse-lone-carriage-return self, start, end
  break-if self.refused?
  {
    var more?: boolean <- read-words self, end
    break-unless more?
    copy-to self.refused?, 0/false
    var name: int <- word-name self, 1
    scan-declaration self, file, end
    loop-unless self.refused?
    var valid?: boolean <- declarable? name
    loop-unless valid?
    set-fact self, name, Fact-lost, 1/true
    loop
  }
}

# An editor may show a line break at a CR outside a string, and a comment would hide the code that follows.
fn refuse-lone-carriage-return self: (addr program), start: int, end: int {
  var first: int <- find-byte self.sources.text.bytes, start, end, '\r'
  break-if first = end
  {
    var next: int <- split-line self, start
    var word: int <- copy 0
    {
      break-if word = self.word-count
      var word-start: int, word-end: int <- word-range self, word
      refuse-carriage-return-in self, start, word-start
      copy-to start, word-end
      word <- increment
      loop
    }
    var last: int <- copy next
    {
      last <- decrement
      break-if last <= start
      var blank?: boolean <- among? self.sources.text.bytes[last], " \t\n\x0c\r"
      loop-if blank?
      refuse-carriage-return-in self, start, last
    }
    copy-to start, next
    loop-if start < end
  }
}

fn refuse-carriage-return-in self: (addr program), start: int, end: int {
  var found: int <- find-byte self.sources.text.bytes, start, end, '\r'
  break-if found = end
  refuse self, found, found, "this line ends in CR (a carriage return) alone"
}

fn scan-declaration self: (addr program), file: int, file-end: int {
  var keyword: int <- word-name self, 0
  function: {
    {
      break-if keyword = Name-fn
      break-if keyword != Name-sig, function
    }
    scan-function self, file, file-end
    return
  }
  {
    break-if keyword != Name-type
    scan-record self, file-end
    return
  }
  {
    break-if keyword != Name-const
    scan-constant self, file-end
    return
  }
  refuse-word self, 0, "a line outside a function starts with `fn`, `sig`, `type` or `const`"
  var braces: int, depth: int <- count-braces self
  skip-body self, depth, file-end
}

# Moves past the body that the current line opens, and splits that line again.
fn scan-body self: (addr program), file-end: int {
  var header: int <- copy self.words[0].text.start
  var braces: int, depth: int <- count-braces self
  var last: int <- copy self.word-count
  last <- decrement
  {
    break-if braces != 0
    # The header has most likely lost its brace, and the body is still there.
    depth <- copy 1
  }
  opening: {
    {
      break-if braces != 1
      var name: int <- word-name self, last
      break-if name = Name-open-brace, opening
    }
    refuse-word self, last, "the line must end in its only `{`"
  }
  var closed?: boolean <- skip-body self, depth, file-end
  split-line self, header
  break-if closed?
  refuse-word self, 1, "the body is never closed"
}

# The line's second word, or Not-found if that cannot be a name.
fn scan-name self: (addr program) -> _: int {
  var name: int <- word-name self, 1
  {
    var valid?: boolean <- declarable? name
    break-unless valid?
    return name
  }
  refuse-word self, 1, "a name belongs here"
  return Not-found
}

# `fn NAME ... {` or `sig NAME ...`
fn scan-function self: (addr program), file: int, file-end: int {
  var function: function
  copy-to function.file, file
  copy-to function.side, self.side
  copy-to function.line, self.line
  join-words self, 0, self.word-count, &function.header
  fn-or-sig: {
    {
      var keyword: int <- word-name self, 0
      break-if keyword = Name-fn
      scan-no-body self, file-end
      break fn-or-sig
    }
    copy-to function.has-body?, 1/true
    var body-start: int <- copy self.next-line
    scan-body self, file-end
    break-if self.refused?
    copy-to function.body.start, body-start
    copy-to function.body.end, self.next-line
  }
  copy-to function.broken?, self.refused?
  var name: int <- scan-name self
  break-if name = Not-found
  {
    var reserved?: boolean <- reserved-function-name? self, name
    break-unless reserved?
    refuse-word self, 1, "a function cannot be called `lookup`, or start with `break` or `loop`"
    return
  }
  copy-to function.name, name
  add-function self, &function
}

fn scan-no-body self: (addr program), file-end: int {
  var header: int <- copy self.words[0].text.start
  var braces: int, depth: int <- count-braces self
  break-if braces = 0
  refuse-word self, 1, "a `sig` has no body"
  skip-body self, depth, file-end
  split-line self, header
}

fn reserved-function-name? self: (addr program), name: int -> _: boolean {
  {
    break-if self.side = Side-library
    {
      break-if name != Name-lookup
      return 1/true
    }
    var like-break?: boolean <- name-starts-with? self, name, "break"
    var like-loop?: boolean <- name-starts-with? self, name, "loop"
    like-break? <- or like-loop?
    return like-break?
  }
  return 0/false
}

fn add-function self: (addr program), function: (addr function) {
  var id: int <- copy self.function-count
  var room: int <- length self.functions
  grow-if-full &self.functions, room, id
  var functions: (addr array function) <- copy self.functions
  increment self.function-count
  var entry: (addr function) <- copy &functions[id]
  copy-object function, entry
  var first: int <- define self, function.name, Fact-function, Fact-library-function, id
  break-if first = Not-found
  refuse-word self, 1, "the function is defined twice"
  # A call may mean either definition.
  entry <- copy &functions[first]
  copy-to entry.broken?, 1/true
}

# `type NAME {`, a field a line, `}`
fn scan-record self: (addr program), file-end: int {
  var body-start: int <- copy self.next-line
  scan-body self, file-end
  var name: int <- scan-name self
  {
    var built-in: int <- fact self, name, Fact-built-in-type
    break-if built-in != Not-found
    var constructor: int <- fact self, name, Fact-constructor
    break-if constructor != Not-found
    break-if self.word-count != 3
    break-if self.refused?
    add-record self, name, body-start
    return
  }
  refuse-word self, 1, "a record starts with `type`, a new name and `{`"
}

fn add-record self: (addr program), name: int, body-start: int {
  var id: int <- copy self.record-count
  {
    var first: int <- define self, name, Fact-record, Fact-library-record, id
    break-if first = Not-found
    refuse-word self, 1, "the type is defined twice"
    copy-to self.records[first].broken?, 1/true
    return
  }
  var room: int <- length self.records
  grow-if-full &self.records, room, id
  increment self.record-count
  var record: (addr record) <- copy &self.records[id]
  copy-to record.name, name
  copy-to record.side, self.side
  {
    # The library keeps addresses in the ints of the types that it leaves to the program.
    var shared: int <- fact self, name, Fact-left-to-program
    break-if shared != Not-found
    copy-to record.leaf?, 1/true
  }
  var type: int <- new-base self, Kind-record
  copy-to self.types[type].record, id
  copy-to record.type, type
  scan-fields self, id, record, body-start
}

fn scan-fields self: (addr program), id: int, record: (addr record), position: int {
  copy-to record.fields, self.field-keys.count
  lines: {
    break-if position >= self.next-line
    var next: int <- split-line self, position
    copy-to position, next
    loop-if self.word-count = 0
    {
      break-if self.word-count != 1
      var only: int <- word-name self, 0
      break-if only = Name-close-brace, lines
    }
    scan-field self, id
    or-with record.broken?, self.refused?
    copy-to self.refused?, 0/false
    loop
  }
  copy-to record.end, self.field-keys.count
}

# `NAME: TYPE`
fn scan-field self: (addr program), record: int {
  var binding: binding
  read-binding self, 0, &binding
  break-if self.refused?
  {
    var braces: int, depth: int <- count-braces self
    break-if braces != 0
    break-if binding.register != Not-found
    break-if binding.type-end != self.word-count
    add-field self, record, &binding
    return
  }
  refuse-word self, 0, "a field is a name, a colon and a type"
}

# `const NAME LITERAL`, or a table.
fn scan-constant self: (addr program), file-end: int {
  {
    var table?: boolean <- table-header? self
    break-unless table?
    scan-table self, file-end
    return
  }
  var name: int <- scan-name self
  var id: int <- add-constant self, name
  break-if self.refused?
  var constant: (addr literal) <- copy &self.constants[id]
  {
    break-if self.word-count != 3
    join-words self, 2, 3, &constant.word
    read-literal self, constant
    break-if constant.type = Not-found
    var size: int <- counted-size self, id
    or-with self.has-long-strings?, size
    return
  }
  copy-to constant.type, Refused-type
  refuse-word self, 1, "a constant is a name and one literal"
}

# The constant has no value yet.
fn add-constant self: (addr program), name: int -> _: int {
  var id: int <- copy self.constant-count
  var room: int <- length self.constants
  grow-if-full &self.constants, room, id
  increment self.constant-count
  copy-to self.constants[id].type, Refused-type
  {
    break-if name = Not-found
    var first: int <- define self, name, Fact-constant, Fact-library-constant, id
    break-if first = Not-found
    refuse-word self, 1, "the constant is defined twice"
  }
  return id
}
