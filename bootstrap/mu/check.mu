# Reads and checks one function's body, in a single pass over its lines.
#
# Takes a function of the program, and fills `body` with a form of it that cannot corrupt memory
# (docs/safety.md). The first error ends the checking of a function.

fn start-checker self: (addr program) {
  populate &self.body.variables, 1
  populate &self.body.blocks, 1
  populate &self.body.statements, 1
  populate &self.body.operands, 1
  populate &self.operands, 8
  copy-to self.carry.kind, Hazard-carry
  populate &self.open-blocks, 1
  populate &self.lifetimes.flows, 1
}

# Returns whether `body` can be translated, which it cannot for a `sig` or after an error.
fn check-function self: (addr program), id: int -> _: boolean {
  var function: (addr function) <- copy &self.functions[id]
  {
    break-if function.body.end = 0
    start-function self, id, function
    var last: int <- check-lines self, function.body.end
    {
      break-if self.failed?
      check-lifetimes self
      check-ranges self
      point-at-heap-streams self
    }
    {
      break-if function.results = function.end
      break-if last = Not-found
      var returns?: boolean <- may-return? self, last
      break-if returns?
      copy-to self.refused?, 0/false
      refuse self, function.header.start, function.header.start, "a function with outputs must end in `return`"
    }
    forget-since self, 0
    break-if self.failed?
    return 1/true
  }
  return 0/false
}

fn start-function self: (addr program), id: int, function: (addr function) {
  copy-to self.function, id
  copy-to self.side, function.side
  copy-to self.next-line, function.body.start
  copy-to self.line, function.line
  copy-to self.body.variable-count, 0
  copy-to self.body.block-count, 0
  copy-to self.body.statement-count, 0
  copy-to self.body.operand-count, 0
  copy-to self.body.strings.size, 0
  copy-to self.depth, 0
  copy-to self.frame-size, 0
  reset-flags self
  copy-to self.carry.holds?, 1/true
  copy-to self.dead-code.depth, 0
  copy-to self.lifetimes.flow-count, 0
  copy-to self.lifetimes.shared-depth, Not-found
  copy-to self.lifetimes.function-restarts?, 0/false
  copy-to self.has-ranges?, 0/false
  copy-to self.has-slice-holder?, 0/false
  copy-to self.failed?, function.broken?
  start-statement self
  copy-object &function.header, &self.text
  declare-parameters self, function
  open-block self
}

# Returns where the last line before the closing brace starts, or Not-found if that brace shares its line.
fn check-lines self: (addr program), end: int -> _: int {
  var earlier-errors: int <- copy self.error-count
  var before-last: int <- copy Not-found
  var last: int <- copy self.next-line
  {
    var more?: boolean <- read-words self, end
    break-unless more?
    before-last <- copy last
    last <- copy self.words[0].text.start
    loop-if self.error-count != earlier-errors
    start-statement self
    join-words self, 0, self.word-count, &self.text
    check-line self
    loop-unless self.refused?
    recover self
    loop
  }
  {
    break-if self.word-count = 1
    return Not-found
  }
  return before-last
}

# Whether the line at `start` is a `return`, or means nothing and so may be a misspelled one.
fn may-return? self: (addr program), start: int -> _: boolean {
  split-line self, start
  var first: int <- word-name self, 0
  {
    break-if first != Name-return
    return 1/true
  }
  {
    break-if first = End-of-line
    break-if first = Name-close-brace
    break-if first = Name-var
    var arrow: int <- find-word self, Name-left-arrow
    break-if arrow != Not-found
    var verb?: boolean <- verb? self, first
    break-if verb?
    return 1/true
  }
  return 0/false
}

fn start-statement self: (addr program) {
  copy-to self.refused?, 0/false
  copy-to self.line-has-statement?, 0/false
  copy-to self.inouts, 0
  copy-to self.operand-count, 0
}

fn check-line self: (addr program) {
  var first: int <- word-name self, 0
  {
    break-if first != Name-var
    check-declaration self
    return
  }
  {
    break-if self.word-count != 1
    {
      break-if first != Name-open-brace
      open-block self
      return
    }
    break-if first != Name-close-brace
    close-block self
    return
  }
  {
    break-if self.word-count != 2
    var second: int <- word-name self, 1
    break-if second != Name-open-brace
    open-named-block self
    return
  }
  check-statement self
}

# statement = (output* "<-")? verb inout*
fn check-statement self: (addr program) {
  var arrow: int <- find-word self, Name-left-arrow
  {
    break-if arrow != 0
    refuse-word self, 0, "the arrow needs a variable before it"
  }
  var position: int <- copy 0
  {
    break-if position >= arrow
    read-output self, position
    position <- increment
    loop-unless self.refused?
  }
  # Without an arrow, this is the first word.
  arrow <- increment
  read-operation self, arrow
  prepare-operation self
  check-operation self
}

# Resolves the verb and its inouts. That comes before a `var` declares anything, so they see the old names.
# An output that an error elsewhere has spoiled does not hide their mistakes.
fn read-operation self: (addr program), verb: int {
  var outputs-refused?: boolean <- copy self.refused?
  copy-to self.refused?, 0/false
  copy-to self.verb, verb
  copy-to self.inouts, self.operand-count
  var name: int <- word-name self, verb
  var callee: int <- visible self, name, Fact-function, Fact-library-function
  copy-to self.callee, callee
  inouts: {
    # A branch reads its own words. So does a verb such as `print`, unless a function has its name.
    {
      var action: int <- fact self, name, Fact-action
      break-if action = Not-found
      copy-to self.callee, Not-found
      break-if action != Action-return, inouts
    }
    {
      break-if callee != Not-found
      var library-verb: int <- fact self, name, Fact-library-verb
      break-if library-verb != Not-found, inouts
    }
    require-verb self, name
    break-if self.refused?
    var position: int <- copy verb
    {
      position <- increment
      break-if position >= self.word-count
      read-inout self, position
      # The second word of a `get` is a field.
      loop-if name != Name-get
    }
  }
  or-with self.refused?, outputs-refused?
}

# Whether a name is that of a primitive, a jump or a function.
fn verb? self: (addr program), name: int -> _: boolean {
  {
    var found: int <- fact self, name, Fact-form
    break-if found != Not-found
    found <- fact self, name, Fact-action
    break-if found != Not-found
    found <- fact self, name, Fact-library-verb
    break-if found != Not-found
    found <- visible self, name, Fact-function, Fact-library-function
    break-if found != Not-found
    return 0/false
  }
  return 1/true
}

fn require-verb self: (addr program), name: int {
  var known?: boolean <- verb? self, name
  break-if known?
  var word: int <- copy 0
  {
    break-if name = End-of-line
    word <- copy self.verb
  }
  refuse-unknown self, name, self.words[word].text.start, self.words[word].text.end, "there is no such function or primitive"
}

# Chooses among the forms of a primitive, and adds the steps that the inouts then need.
fn prepare-operation self: (addr program) {
  copy-to self.form, Not-found
  break-if self.refused?
  var name: int <- word-name self, self.verb
  {
    var first-form: int <- fact self, name, Fact-form
    break-if first-form = Not-found
    choose-form self, name, first-form
    break-if self.form = Not-found
    prepare-inouts self, &self.primitives.forms[self.form]
  }
  break-if self.callee = Not-found
  prepare-arguments self, &self.functions[self.callee]
}

fn check-operation self: (addr program) {
  break-if self.refused?
  {
    break-if self.callee = Not-found
    check-call self, self.callee
    return
  }
  {
    break-if self.form = Not-found
    apply-form self, self.form
    return
  }
  {
    break-if self.inouts = 0
    refuse-word self, self.verb, "this has no result"
    return
  }
  var name: int <- word-name self, 0
  var action: int <- fact self, name, Fact-action
  {
    break-if action != Action-return
    check-return self
    return
  }
  {
    break-if action = Not-found
    var condition: int <- fact self, name, Fact-condition
    check-branch self, action, condition
    return
  }
  var verb: int <- fact self, name, Fact-library-verb
  {
    break-if verb != Verb-print
    check-print self, "__put", 0/no-out, 1
  }
  {
    break-if verb != Verb-eprint
    check-print self, "__put-error", 0/no-out, 1
  }
  {
    break-if verb != Verb-print-to
    check-print-to self
  }
  {
    break-if verb != Verb-sort
    check-sort self, 2
  }
  break-if verb != Verb-sort-by
  check-sort self, 3
}

# Adds a statement that has the current outputs and inouts.
fn add-statement self: (addr program), action: int, subject: int, size: int, condition: int {
  var first: int <- copy self.body.operand-count
  var position: int <- copy 0
  {
    break-if position = self.operand-count
    keep-operand self, &self.operands[position]
    position <- increment
    loop
  }
  append-statement self, action, subject, size, condition, first, self.inouts
  copy-to self.inouts, 0
  copy-to self.operand-count, 0
}

# Its operands are the body's from `first` on, and start with its outputs.
fn append-statement self: (addr program), action: int, subject: int, size: int, condition: int, first: int, output-count: int {
  var room: int <- length self.body.statements
  grow-if-full &self.body.statements, room, self.body.statement-count
  var statement: (addr statement) <- copy &self.body.statements[self.body.statement-count]
  increment self.body.statement-count
  copy-to statement.action, action
  copy-to statement.subject, subject
  copy-to statement.size, size
  copy-to statement.condition, condition
  copy-to statement.line, self.line
  copy-object &self.text, &statement.text
  copy-to statement.outputs, first
  add-to first, output-count
  copy-to statement.inouts, first
  copy-to statement.end, self.body.operand-count
  {
    break-unless self.line-has-statement?
    copy-to statement.text.start, self.text.end
  }
  copy-to self.line-has-statement?, 1/true
}

# After a line that an error elsewhere explains, the rest of the function may still have an earlier one.
fn recover self: (addr program) {
  reset-flags self
  salvage-declarations self
  var braces: int, depth: int <- count-braces self
  break-if braces = 0
  copy-to self.refused?, 0/false
  refuse-word self, 0, "a brace must be on a line of its own"
}
