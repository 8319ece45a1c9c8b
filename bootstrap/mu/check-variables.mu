# Parameters and `var` statements.

fn declare-parameters self: (addr program), function: (addr function) {
  var slots: (addr array slot) <- lookup self.slots
  var storage: binding
  var binding: (addr binding) <- address storage
  var offset: int <- copy 0
  var position: int <- copy function.parameters
  {
    break-if position >= function.results
    var slot: (addr slot) <- index slots, position
    position <- increment
    copy-to binding.name, slot.name
    copy-to binding.type-text.start, slot.type-text.start
    copy-to binding.type-text.end, slot.type-text.end
    var size: int <- parameter-size self, slot.type
    var id: int <- declare-variable self, binding, slot.type, Home-parameter, size
    var variables: (addr array variable) <- lookup self.body.variables
    var variable: (addr variable) <- index variables, id
    copy-to variable.offset, offset
    offset <- add size
    {
      var parameter: int <- type-parameter-of self, slot.type
      break-if parameter = Not-found
      set-type-fact self, parameter, Type-owner, self.function
    }
    # Such a parameter leads to addrs in the caller's memory, as `main`'s does.
    var addrs: int <- inner-addr-count self, slot.type
    loop-if addrs = 0
    copy-to self.lifetimes.shared-depth, 0
    loop
  }
}

# declaration = "var" binding | "var" binding+ "<-" verb inout*
fn check-declaration self: (addr program) {
  var position: int <- copy 1
  var next: int <- copy End-of-line
  {
    break-if self.word-count = 1
    # The outputs come first among the operands, though they are declared last.
    add-operand self, position
    position <- binding-end self, position
    break-if self.refused? != 0/false
    next <- word-name self, position
    break-if next = End-of-line
    loop-if next != Name-left-arrow
  }
  break-if self.refused? != 0/false
  {
    break-if next != End-of-line
    declare-on-stack self
    return
  }
  position <- increment
  read-operation self, position
  declare-outputs self
  check-operation self
}

fn declare-on-stack self: (addr program) {
  var storage: binding
  var binding: (addr binding) <- address storage
  copy-to self.body.operand-count, self.outputs
  {
    break-if self.word-count != 1
    refuse-word self, 0, "a name belongs after this"
    return
  }
  read-binding self, 1, binding
  {
    break-if binding.register = Not-found
    refuse-word self, 1, "a variable in a register needs a first value"
  }
  {
    break-if binding.type-end = self.word-count
    refuse-word self, binding.type-end, "only the results of a call can be declared together"
  }
  var type: int <- read-local-type self, binding
  var header-size: int, size: int <- allow-on-stack self, binding, type, self.capacity
  var room: int <- copy Largest-frame
  room <- subtract self.frame-size
  {
    break-if size <= room
    refuse-type self, binding, "the function's stack variables take more than 1.75 GiB"
  }
  break-if self.refused? != 0/false
  add-to self.frame-size, size
  var id: int <- declare-variable self, binding, type, Home-stack, size
  var variables: (addr array variable) <- lookup self.body.variables
  var variable: (addr variable) <- index variables, id
  copy-to variable.header-size, header-size
  add-statement self, Action-declare, id, 0, Not-found
}

# The variables are declared even if an error elsewhere has spoiled their initializer.
fn declare-outputs self: (addr program) {
  var initializer-refused?: boolean <- copy self.refused?
  copy-to self.refused?, 0/false
  var storage: binding
  var binding: (addr binding) <- address storage
  copy-to binding.type-end, 1
  var output: int <- copy self.outputs
  {
    read-binding self, binding.type-end, binding
    var type: int <- read-local-type self, binding
    allow-in-register self, binding, type
    break-if self.refused? != 0/false
    var id: int <- declare-in-register self, binding, type
    var operands: (addr array operand) <- lookup self.body.operands
    var operand: (addr operand) <- index operands, output
    describe-variable self, id, operand
    output <- increment
    loop-if output < self.inouts
  }
  or-with self.refused?, initializer-refused?
}

fn declare-in-register self: (addr program), binding: (addr binding), type: int -> _: int {
  var id: int <- declare-variable self, binding, type, Home-automatic, 4
  {
    break-if binding.register = Not-found
    var variables: (addr array variable) <- lookup self.body.variables
    var variable: (addr variable) <- index variables, id
    copy-to variable.home, Home-named
    copy-to variable.register, binding.register
    var holder: int <- fact self, binding.register, Fact-holder
    copy-to variable.hides, holder
    declare-in-scope self, binding.register, Fact-holder, id
  }
  return id
}

fn declare-variable self: (addr program), binding: (addr binding), type: int, home: int, size: int -> _: int {
  var id: int <- copy self.body.variable-count
  var variables: (addr array variable) <- lookup self.body.variables
  {
    var room: int <- length variables
    break-if id < room
    var storage: (addr handle array variable) <- address self.body.variables
    grow-array storage
    variables <- lookup *storage
  }
  increment self.body.variable-count
  var variable: (addr variable) <- index variables, id
  copy-to variable.name, binding.name
  copy-to variable.type-text.start, binding.type-text.start
  copy-to variable.type-text.end, binding.type-text.end
  copy-to variable.home, home
  copy-to variable.offset, 0
  copy-to variable.header-size, 0
  copy-to variable.register, Not-found
  copy-to variable.hides, Not-found
  copy-to variable.size, size
  var float?: boolean <- float-type? type
  copy-to variable.float?, float?
  var block: int <- innermost-block self
  copy-to variable.block, block
  copy-to variable.declared-at, self.body.statement-count
  copy-to variable.type, type
  copy-to variable.depth, self.depth
  declare-in-scope self, binding.name, Fact-variable, id
  return id
}

fn float-type? type: int -> _: boolean {
  {
    break-if type != Float-type
    return 1/true
  }
  return 0/false
}

# A type parameter must come from the function's own parameters.
fn read-local-type self: (addr program), binding: (addr binding) -> _: int {
  {
    break-if self.refused? = 0/false
    return Refused-type
  }
  var type: int <- read-type self, binding
  {
    var parameter: int <- type-parameter-of self, type
    break-if parameter = Not-found
    var owner: int <- type-fact self, parameter, Type-owner
    break-if owner = self.function
    var functions: (addr array function) <- lookup self.functions
    var function: (addr function) <- index functions, self.function
    break-if function.broken? != 0/false
    refuse-type self, binding, "none of the function's parameters mentions this type parameter"
  }
  return type
}

# Declares what a refused line was meant to and did not, so that its uses are not blamed.
fn salvage-declarations self: (addr program) {
  var storage: binding
  var binding: (addr binding) <- address storage
  var position: int <- copy -1
  words: {
    position <- increment
    var name: int <- word-name self, position
    break-if name = End-of-line
    break-if name = Name-left-arrow
    var colon?: boolean <- ends-with-colon? self, position
    loop-if colon? = 0/false
    read-name-and-register self, position, binding
    loop-if binding.name = Not-found
    {
      var id: int <- fact self, binding.name, Fact-variable
      break-if id = Not-found
      var variables: (addr array variable) <- lookup self.body.variables
      var variable: (addr variable) <- index variables, id
      loop-if variable.type-text.start >= self.text.start, words
    }
    declare-variable self, binding, Refused-type, Home-automatic, 4
    loop
  }
}
