# Turns a word into a typed operand: a literal, a constant, a variable, or a path (check-paths.mu).

# The most operands that a primitive has. That many past the last can always be indexed.
const Spare-operands 3

# Adds one to the statement's, and returns its position.
fn add-operand self: (addr program) -> _: int {
  var id: int <- copy self.operand-count
  increment self.operand-count
  var room: int <- length self.operands
  room <- subtract Spare-operands
  grow-if-full &self.operands, room, self.operand-count
  return id
}

fn read-output self: (addr program), word: int {
  var id: int <- add-operand self
  var output: (addr operand) <- copy &self.operands[id]
  read-word self, word, output
  {
    break-if self.refused?
    break-if output.place != Place-register
    break-if self.body.variables[output.variable].name = Not-found
    return
  }
  refuse-operand self, output, "an output must be a variable in a register"
}

# Reads it even if an earlier one was refused, since each mistake is its own.
fn read-inout self: (addr program), word: int {
  var earlier?: boolean <- copy self.refused?
  copy-to self.refused?, 0/false
  var id: int <- add-operand self
  read-word self, word, &self.operands[id]
  or-with self.refused?, earlier?
}

fn read-word self: (addr program), word: int, operand: (addr operand) {
  copy-to operand.type, Refused-type
  {
    break-if word < self.word-count
    refuse-word self, word, "an operand belongs after this"
    return
  }
  copy-object &self.words[word].text, &operand.word
  read-operand self, self.words[word].name, operand
}

# The operand has only its word, which is this name. A variable or a constant wins over a character literal or a
# path of the same spelling.
fn read-operand self: (addr program), name: int, operand: (addr operand) {
  var found?: boolean <- read-simple-operand self, name, &operand.word, operand
  break-if found?
  read-path-operand self, operand
}

# The operand is the variable or the constant whose name lies from `start` up to `end`.
fn read-name self: (addr program), start: int, end: int, operand: (addr operand) {
  var word: span
  copy-to word.start, start
  copy-to word.end, end
  var name: int <- name-of-range self, start, end
  {
    break-if name = Not-found
    var found?: boolean <- read-simple-operand self, name, &word, operand
    break-unless found?
    break-if operand.origin = Origin-character
    return
  }
  refuse-unknown self, name, operand.word.start, operand.word.end, "there is no such variable here"
}

# Returns whether the word is a variable, a constant or a literal.
fn read-simple-operand self: (addr program), name: int, word: (addr span), operand: (addr operand) -> _: boolean {
  copy-to operand.origin, Origin-other
  copy-to operand.type, Refused-type
  {
    var variable: int <- fact self, name, Fact-variable
    break-if variable = Not-found
    use-variable self, variable, operand
    return 1/true
  }
  var literal: literal
  copy-object word, &literal.word
  read-constant-or-literal self, name, &literal
  {
    break-if literal.type != Not-found
    return 0/false
  }
  describe-number operand, literal.value
  give-type operand, literal.type, 4
  copy-to operand.origin, literal.origin
  {
    break-if self.types[literal.type].outermost != Addr
    copy-to operand.place, Place-text
    copy-to operand.text-end, self.body.strings.size
  }
  return 1/true
}

fn read-word-as-literal self: (addr program), word: int, literal: (addr literal) {
  copy-object &self.words[word].text, &literal.word
  read-constant-or-literal self, self.words[word].name, literal
}

# The literal has only its word, which is this name. Its type becomes Not-found if that is neither.
fn read-constant-or-literal self: (addr program), name: int, literal: (addr literal) {
  {
    break-if name = Not-found
    var id: int <- visible self, name, Fact-constant, Fact-library-constant
    break-if id = Not-found
    var word: span
    copy-object &literal.word, &word
    copy-object &self.constants[id], literal
    {
      break-if literal.type != Refused-type
      refuse-quietly self
    }
    {
      # Each use of a string is an array of its own.
      break-if literal.type != String-type
      break-if literal.origin = Origin-table
      read-string self, literal
    }
    copy-object &word, &literal.word
    return
  }
  read-literal self, literal
}

fn describe-number operand: (addr operand), value: int {
  give-type operand, Number-type, 4
  copy-to operand.place, Place-literal
  copy-to operand.variable, Not-found
  copy-to operand.value, value
}

fn give-type operand: (addr operand), type: int, size: int {
  copy-to operand.type, type
  copy-to operand.size, size
  copy-to operand.header-size, Array-header-size
  copy-to operand.float?, 0/false
  break-if type != Float-type
  copy-to operand.float?, 1/true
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
  var variable: (addr variable) <- copy &self.body.variables[id]
  give-type operand, variable.type, variable.size
  copy-to operand.variable, id
  copy-to operand.value, 0
  copy-to operand.place, Place-register
  {
    break-if variable.home = Home-named
    break-if variable.home = Home-automatic
    copy-to operand.place, Place-frame
  }
  return variable.register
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

fn require-memory self: (addr program), operand: (addr operand) {
  break-if operand.place = Place-frame
  break-if operand.place = Place-indirect
  refuse-operand self, operand, "this is not in memory, so it has no address"
}
