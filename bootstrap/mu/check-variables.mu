# Parameters and `var` statements.

fn declare-parameters self: (addr program), function: (addr function) {
  var binding: binding
  var offset: int <- copy 0
  var position: int <- copy function.parameters
  {
    break-if position >= function.results
    var slot: (addr slot) <- copy &self.slots[position]
    position <- increment
    copy-to binding.name, slot.name
    copy-object &slot.type-text, &binding.type-text
    var size: int <- parameter-size self, slot.type
    var id: int <- declare-variable self, &binding, slot.type, Home-parameter, size
    copy-to self.body.variables[id].offset, offset
    offset <- add size
    {
      var parameter: int <- copy self.types[slot.type].parameter
      break-if parameter = Not-found
      copy-to self.types[parameter].owner, self.function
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
    add-operand self
    position <- binding-end self, position
    break-if self.refused?
    next <- word-name self, position
    break-if next = End-of-line
    loop-if next != Name-left-arrow
  }
  break-if self.refused?
  {
    break-if next != End-of-line
    declare-on-stack self
    return
  }
  position <- increment
  read-operation self, position
  var typed-count: int <- read-output-types self
  prepare-operation self
  declare-outputs self, typed-count
  check-operation self
}

fn declare-on-stack self: (addr program) {
  var binding: binding
  copy-to self.operand-count, 0
  {
    break-if self.word-count != 1
    refuse-word self, 0, "a name belongs after this"
    return
  }
  read-binding self, 1, &binding
  {
    break-if binding.register = Not-found
    refuse-word self, 1, "a variable in a register needs a first value"
  }
  {
    break-if binding.type-end = self.word-count
    refuse-word self, binding.type-end, "only the results of a call can be declared together"
  }
  var type: int <- read-local-type self, &binding
  var header-size: int, size: int <- allow-on-stack self, &binding, type, self.capacity
  var room: int <- copy Largest-frame
  room <- subtract self.frame-size
  {
    break-if size <= room
    refuse-type self, &binding, "the function's stack variables take more than 1.75 GiB"
  }
  break-if self.refused?
  add-to self.frame-size, size
  var id: int <- declare-variable self, &binding, type, Home-stack, size
  copy-to self.body.variables[id].header-size, header-size
  create-variable self, id
}

# Returns how many outputs come before the first that is refused.
fn read-output-types self: (addr program) -> _: int {
  var initializer-refused?: boolean <- copy self.refused?
  copy-to self.refused?, 0/false
  var binding: binding
  copy-to binding.type-end, 1
  var count: int <- copy 0
  {
    var output: (addr operand) <- copy &self.operands[count]
    copy-object &self.words[binding.type-end].text, &output.word
    read-binding self, binding.type-end, &binding
    var type: int <- read-local-type self, &binding
    allow-in-register self, &binding, type
    break-if self.refused?
    give-type output, type, 4
    copy-to output.origin, Origin-other
    count <- increment
    loop-if count < self.inouts
  }
  or-with self.refused?, initializer-refused?
  return count
}

# The variables are declared even if an error elsewhere has spoiled their initializer.
fn declare-outputs self: (addr program), count: int {
  var refused?: boolean <- copy self.refused?
  copy-to self.refused?, 0/false
  var binding: binding
  copy-to binding.type-end, 1
  var position: int <- copy 0
  {
    break-if position = count
    read-binding self, binding.type-end, &binding
    var id: int <- declare-in-register self, &binding, self.operands[position].type
    describe-variable self, id, &self.operands[position]
    position <- increment
    loop
  }
  copy-to self.refused?, refused?
}

fn declare-in-register self: (addr program), binding: (addr binding), type: int -> _: int {
  var id: int <- declare-variable self, binding, type, Home-automatic, 4
  {
    break-if binding.register = Not-found
    copy-to self.body.variables[id].home, Home-named
    copy-to self.body.variables[id].register, binding.register
    var holder: int <- fact self, binding.register, Fact-holder
    copy-to self.body.variables[id].hides, holder
    declare-in-scope self, binding.register, Fact-holder, id
  }
  return id
}

fn declare-variable self: (addr program), binding: (addr binding), type: int, home: int, size: int -> _: int {
  var id: int <- add-variable self, type, home, size
  copy-to self.body.variables[id].name, binding.name
  copy-object &binding.type-text, &self.body.variables[id].type-text
  declare-in-scope self, binding.name, Fact-variable, id
  note-slice-holder self, type
  return id
}

# It has no name, so it is a temporary until it is given one.
fn add-variable self: (addr program), type: int, home: int, size: int -> _: int {
  var id: int <- copy self.body.variable-count
  var room: int <- length self.body.variables
  grow-if-full &self.body.variables, room, id
  increment self.body.variable-count
  var variable: (addr variable) <- copy &self.body.variables[id]
  copy-to variable.name, Not-found
  copy-to variable.home, home
  copy-to variable.offset, 0
  copy-to variable.header-size, 0
  copy-to variable.register, Not-found
  copy-to variable.hides, Not-found
  copy-to variable.size, size
  var block: int <- innermost-block self
  copy-to variable.block, block
  copy-to variable.declared-at, self.body.statement-count
  copy-to variable.type, type
  copy-to variable.depth, self.depth
  copy-to variable.on-heap?, 0/false
  copy-to variable.assignments, 0
  return id
}

# A type parameter must come from the function's own parameters.
fn read-local-type self: (addr program), binding: (addr binding) -> _: int {
  {
    break-unless self.refused?
    return Refused-type
  }
  var type: int <- read-type self, binding
  {
    var parameter: int <- copy self.types[type].parameter
    break-if parameter = Not-found
    break-if self.types[parameter].owner = self.function
    break-if self.functions[self.function].broken?
    refuse-type self, binding, "none of the function's parameters mentions this type parameter"
  }
  return type
}

# Declares what a refused line was meant to and did not, so that its uses are not blamed.
fn salvage-declarations self: (addr program) {
  var binding: binding
  var position: int <- copy -1
  words: {
    position <- increment
    var name: int <- word-name self, position
    break-if name = End-of-line
    break-if name = Name-left-arrow
    var colon?: boolean <- ends-with-colon? self, position
    loop-unless colon?
    read-name-and-register self, position, &binding
    loop-if binding.name = Not-found
    {
      var id: int <- fact self, binding.name, Fact-variable
      break-if id = Not-found
      loop-if self.body.variables[id].type-text.start >= self.text.start, words
    }
    declare-variable self, &binding, Refused-type, Home-automatic, 4
    loop
  }
}
