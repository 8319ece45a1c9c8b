# Turns a word into a typed operand: a literal, a constant, a variable, `*p` or `p.a.b`.

# The most operands that a primitive has. That many past the last can always be indexed.
const Spare-operands 3

# Adds an operand that has only its word yet.
fn add-operand self: (addr program), word: int -> _: int {
  var id: int <- copy self.body.operand-count
  increment self.body.operand-count
  var operands: (addr array operand) <- lookup self.body.operands
  {
    var room: int <- length operands
    room <- subtract Spare-operands
    break-if self.body.operand-count < room
    var storage: (addr handle array operand) <- address self.body.operands
    grow-array storage
    operands <- lookup *storage
  }
  var operand: (addr operand) <- index operands, id
  var start: int, end: int <- word-range self, word
  copy-to operand.word.start, start
  copy-to operand.word.end, end
  copy-to operand.type, Refused-type
  copy-to operand.text-end, 0
  return id
}

fn read-output self: (addr program), word: int {
  var id: int <- read-operand self, word
  var operands: (addr array operand) <- lookup self.body.operands
  var output: (addr operand) <- index operands, id
  break-if output.place = Place-register
  refuse-operand self, output, "an output must be a variable in a register"
}

# Reads it even if an earlier one was refused, since each mistake is its own.
fn read-inout self: (addr program), word: int {
  var earlier?: boolean <- copy self.refused?
  copy-to self.refused?, 0/false
  read-operand self, word
  or-with self.refused?, earlier?
}

# A variable or a constant wins over a character literal or a field of the same spelling.
fn read-operand self: (addr program), word: int -> _: int {
  var id: int <- add-operand self, word
  var operands: (addr array operand) <- lookup self.body.operands
  var operand: (addr operand) <- index operands, id
  var name: int <- word-name self, word
  {
    var variable: int <- fact self, name, Fact-variable
    break-if variable = Not-found
    use-variable self, variable, operand
    return id
  }
  {
    var text: (addr array byte) <- lookup self.sources.text.bytes
    var first: int <- byte-at text, operand.word.start
    break-if first != '*'
    read-deref self, operand
    return id
  }
  var storage: literal
  var literal: (addr literal) <- address storage
  read-constant-or-literal self, word, literal
  {
    break-if literal.type = Not-found
    describe-literal self, literal, operand
    return id
  }
  read-field-path self, operand
  return id
}

# The literal's type is Not-found if the word is neither.
fn read-constant-or-literal self: (addr program), word: int, literal: (addr literal) {
  var start: int, end: int <- word-range self, word
  copy-to literal.word.start, start
  copy-to literal.word.end, end
  {
    var name: int <- word-name self, word
    break-if name = Not-found
    var id: int <- visible self, name, Fact-constant, Fact-library-constant
    break-if id = Not-found
    var constants: (addr array literal) <- lookup self.constants
    var constant: (addr literal) <- index constants, id
    copy-to literal.type, constant.type
    copy-to literal.value, constant.value
    {
      break-if constant.type != Refused-type
      refuse-quietly self
    }
    {
      # Each use of a string is an array of its own.
      break-if constant.type != String-type
      copy-object constant, literal
      read-string self, literal
      copy-to literal.word.start, start
      copy-to literal.word.end, end
    }
    return
  }
  read-literal self, literal
}

fn describe-literal self: (addr program), literal: (addr literal), operand: (addr operand) {
  give-type operand, literal.type, 4
  copy-to operand.place, Place-literal
  copy-to operand.variable, Not-found
  copy-to operand.value, literal.value
  break-if literal.type != String-type
  copy-to operand.place, Place-text
  copy-to operand.text-end, self.body.strings.size
}

fn give-type operand: (addr operand), type: int, size: int {
  var self: (addr operand) <- copy operand
  copy-to self.type, type
  copy-to self.size, size
  copy-to self.float?, 0/false
  break-if type != Float-type
  copy-to self.float?, 1/true
}

fn use-variable self: (addr program), id: int, operand: (addr operand) {
  var register: int <- describe-variable self, id, operand
  {
    break-if register = Not-found
    var holder: int <- fact self, register, Fact-holder
    break-if holder = id
    refuse-operand self, operand, "another variable has taken this one's register"
  }
  break-if operand.type != Refused-type
  refuse-quietly self
}

# Returns the register that the variable names, or Not-found.
fn describe-variable self: (addr program), id: int, operand: (addr operand) -> _: int {
  var variables: (addr array variable) <- lookup self.body.variables
  var variable: (addr variable) <- index variables, id
  var out: (addr operand) <- copy operand
  copy-to out.type, variable.type
  copy-to out.size, variable.size
  copy-to out.float?, variable.float?
  copy-to out.variable, id
  copy-to out.value, 0
  copy-to out.place, Place-register
  {
    break-if variable.home = Home-named
    break-if variable.home = Home-automatic
    copy-to out.place, Place-frame
  }
  return variable.register
}

# The operand is the variable whose name lies from `start` up to `end`.
fn use-variable-at self: (addr program), start: int, end: int, operand: (addr operand) {
  var name: int <- name-of-range self, start, end
  var id: int <- fact self, name, Fact-variable
  {
    break-if id != Not-found
    refuse-unknown self, name, operand.word.start, operand.word.end, "there is no such variable here"
    return
  }
  use-variable self, id, operand
}

# `*p`
fn read-deref self: (addr program), operand: (addr operand) {
  var start: int <- copy operand.word.start
  start <- increment
  use-variable-at self, start, operand.word.end, operand
  dereference self, operand
}

# Turns an addr into what it points at. Its size is zero if its type does not tell.
fn dereference self: (addr program), operand: (addr operand) {
  var target: int <- inside self, Addr, operand.type
  {
    break-if target = Not-found
    break-if operand.variable = Not-found
    break-if operand.place = Place-indirect
    var size: int <- size-of self, target
    {
      break-if size != Not-found
      size <- copy 0
    }
    give-type operand, target, size
    copy-to operand.place, Place-indirect
    return
  }
  refuse-operand self, operand, "a variable that holds an addr is needed here"
}

# An addr stands for what it points at, and anything else for itself.
fn follow-addr self: (addr program), operand: (addr operand) {
  var outermost: int <- type-fact self, operand.type, Type-outermost
  break-if outermost != Addr
  dereference self, operand
}

# `variable.field.field`
fn read-field-path self: (addr program), operand: (addr operand) {
  var text: (addr array byte) <- lookup self.sources.text.bytes
  var dot: int <- find-byte text, operand.word.start, operand.word.end, '.'
  use-variable-at self, operand.word.start, dot, operand
  {
    break-if dot = operand.word.end
    break-if self.refused? != 0/false
    var start: int <- copy dot
    start <- increment
    dot <- find-byte text, start, operand.word.end, '.'
    var name: int <- name-of-range self, start, dot
    select-field self, operand, name
    loop
  }
}

# Turns a record, or the addr of one, into one of its fields.
fn select-field self: (addr program), operand: (addr operand), name: int {
  follow-addr self, operand
  var record: int <- type-fact self, operand.type, Type-record
  {
    break-if record != Not-found
    refuse-operand self, operand, "a record or the addr of one is needed here"
    return
  }
  var id: int <- find-field self, record, name
  {
    break-if id != Not-found
    refuse-unknown-field self, record, operand
    return
  }
  var fields: (addr array field) <- lookup self.fields
  var field: (addr field) <- index fields, id
  {
    break-if field.type != Refused-type
    refuse-quietly self
  }
  require-memory self, operand
  var size: int <- size-of self, field.type
  give-type operand, field.type, size
  add-to operand.value, field.offset
}

fn refuse-unknown-field self: (addr program), id: int, operand: (addr operand) {
  var records: (addr array record) <- lookup self.records
  var record: (addr record) <- index records, id
  {
    break-if record.broken? = 0/false
    refuse-quietly self
  }
  refuse-operand self, operand, "the record has no such field"
}

fn require-memory self: (addr program), operand: (addr operand) {
  break-if operand.place = Place-frame
  break-if operand.place = Place-indirect
  refuse-operand self, operand, "this is not in memory, so it has no address"
}
