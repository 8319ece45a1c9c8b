# Reads and checks one function's body, in a single pass over its lines.
#
# Takes a function of the program, and fills `body` with a form of it that cannot corrupt memory
# (docs/safety.md). The first error ends the checking of a function.

fn start-checker self: (addr program) {
  var variables: (addr handle array variable) <- address self.body.variables
  populate variables, 1
  var blocks: (addr handle array block) <- address self.body.blocks
  populate blocks, 1
  var statements: (addr handle array statement) <- address self.body.statements
  populate statements, 1
  var operands: (addr handle array operand) <- address self.body.operands
  populate operands, 8
  var open-blocks: (addr handle array open-block) <- get self, open-blocks
  populate open-blocks, 1
  var flows: (addr handle array flow) <- address self.lifetimes.flows
  populate flows, 1
}

# Returns whether `body` can be translated, which it cannot for a `sig` or after an error.
fn check-function self: (addr program), id: int -> _: boolean {
  var functions: (addr array function) <- lookup self.functions
  var function: (addr function) <- index functions, id
  {
    break-if function.body.end = 0
    start-function self, id, function
    var last: int <- check-lines self, function.body.end
    {
      break-if self.failed? != 0/false
      check-lifetimes self
    }
    {
      break-if function.results = function.end
      break-if last = Not-found
      var returns?: boolean <- may-return? self, last
      break-if returns? != 0/false
      copy-to self.refused?, 0/false
      refuse self, function.header.start, function.header.start, "a function with outputs must end in `return`"
    }
    forget-since self, 0
    break-if self.failed? != 0/false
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
  copy-to self.dead-code.depth, 0
  copy-to self.lifetimes.flow-count, 0
  copy-to self.lifetimes.shared-depth, Not-found
  copy-to self.lifetimes.function-restarts?, 0/false
  copy-to self.failed?, function.broken?
  start-statement self
  copy-to self.text.start, function.header.start
  copy-to self.text.end, function.header.end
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
    break-if more? = 0/false
    before-last <- copy last
    var word-end: int <- copy 0
    last, word-end <- word-range self, 0
    loop-if self.error-count != earlier-errors
    start-statement self
    var text: (addr span) <- get self, text
    join-words self, 0, self.word-count, text
    check-line self
    loop-if self.refused? = 0/false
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
    break-if verb? != 0/false
    return 1/true
  }
  return 0/false
}

fn start-statement self: (addr program) {
  copy-to self.refused?, 0/false
  copy-to self.outputs, self.body.operand-count
  copy-to self.inouts, self.body.operand-count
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
    loop-if self.refused? = 0/false
  }
  # Without an arrow, this is the first word.
  arrow <- increment
  read-operation self, arrow
  check-operation self
}

# Resolves the verb and its inouts. That comes before a `var` declares anything, so they see the old names.
# An output that an error elsewhere has spoiled does not hide their mistakes.
fn read-operation self: (addr program), verb: int {
  var outputs-refused?: boolean <- copy self.refused?
  copy-to self.refused?, 0/false
  copy-to self.verb, verb
  copy-to self.inouts, self.body.operand-count
  var name: int <- word-name self, verb
  {
    var action: int <- fact self, name, Fact-action
    break-if action = Action-break
    break-if action = Action-loop
    require-verb self, name
    break-if self.refused? != 0/false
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
    found <- visible self, name, Fact-function, Fact-library-function
    break-if found != Not-found
    return 0/false
  }
  return 1/true
}

fn require-verb self: (addr program), name: int {
  var known?: boolean <- verb? self, name
  break-if known? != 0/false
  var start: int, end: int <- word-range self, 0
  {
    break-if name = End-of-line
    start, end <- word-range self, self.verb
  }
  refuse-unknown self, name, start, end, "there is no such function or primitive"
}

fn check-operation self: (addr program) {
  break-if self.refused? != 0/false
  var name: int <- word-name self, self.verb
  {
    var form: int <- fact self, name, Fact-form
    break-if form = Not-found
    check-primitive self, name, form
    return
  }
  {
    var action: int <- fact self, name, Fact-action
    break-if action = Not-found
    check-jump self, name, action
    return
  }
  var callee: int <- visible self, name, Fact-function, Fact-library-function
  check-call self, callee
}

fn check-jump self: (addr program), name: int, action: int {
  {
    break-if self.outputs = self.inouts
    refuse-word self, self.verb, "a jump has no result"
    return
  }
  {
    break-if action != Action-return
    check-return self
    return
  }
  var condition: int <- fact self, name, Fact-condition
  check-branch self, action, condition
}

# Adds a statement that has the current outputs and inouts.
fn add-statement self: (addr program), action: int, subject: int, size: int, condition: int {
  var id: int <- copy self.body.statement-count
  var statements: (addr array statement) <- lookup self.body.statements
  {
    var room: int <- length statements
    break-if id < room
    var storage: (addr handle array statement) <- address self.body.statements
    grow-array storage
    statements <- lookup *storage
  }
  increment self.body.statement-count
  var statement: (addr statement) <- index statements, id
  var program: (addr program) <- copy self  # a parameter is in memory, and these fields are nearer through a register
  copy-to statement.action, action
  copy-to statement.subject, subject
  copy-to statement.size, size
  copy-to statement.condition, condition
  copy-to statement.line, program.line
  copy-to statement.text.start, program.text.start
  copy-to statement.text.end, program.text.end
  copy-to statement.outputs, program.outputs
  copy-to statement.inouts, program.inouts
  copy-to statement.end, program.body.operand-count
  # A second statement from the same line has neither its text nor its operands.
  copy-to program.text.start, program.text.end
  copy-to program.outputs, program.body.operand-count
  copy-to program.inouts, program.body.operand-count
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
