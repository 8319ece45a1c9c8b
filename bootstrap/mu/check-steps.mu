# The statements that a line stands for besides its own. Each is one that the program could have written, and
# leaves its result in a temporary. They come before the line's outputs are declared.

# Adds an operand to the body, for the statement that is added next.
fn keep-operand self: (addr program), operand: (addr operand) {
  var room: int <- length self.body.operands
  grow-if-full &self.body.operands, room, self.body.operand-count
  copy-object operand, &self.body.operands[self.body.operand-count]
  increment self.body.operand-count
}

fn keep-number self: (addr program), value: int {
  var number: operand
  describe-number &number, value
  keep-operand self, &number
}

# Makes `result` a new temporary, and keeps it as an output.
fn keep-temporary self: (addr program), type: int, result: (addr operand) {
  var id: int <- add-variable self, type, Home-automatic, 4
  describe-variable self, id, result
  keep-operand self, result
}

# Applies a primitive to `operand`, and to `second` unless that is null. The operand becomes its result, of this type.
fn add-step self: (addr program), form: int, size: int, operand: (addr operand), second: (addr operand), type: int {
  break-if self.refused?
  var source: operand
  copy-object operand, &source
  var first: int <- copy self.body.operand-count
  keep-temporary self, type, operand
  keep-operand self, &source
  {
    break-if second = 0
    keep-operand self, second
  }
  change-flags self, self.primitives.forms[form].flags, &source
  append-statement self, Action-primitive, form, size, Not-found, first, 1
  {
    break-if source.origin = Origin-table
    copy-to operand.origin, Origin-other
  }
  var operation: int <- copy self.primitives.forms[form].operation
  {
    break-if operation != Op-copy
    copy-addr self, &source, operand
    return
  }
  break-if operation = Op-lookup
  break-if operation = Op-length
  take-address self, &source, operand
}

# Calls a function of the library with the operands that have been kept from `first` on.
fn add-library-call self: (addr program), function: (addr array byte), first: int, output-count: int {
  var id: int <- library-function self, function
  change-flags self, Flags-undefined, 0/no-inout
  append-statement self, Action-call, id, 0, Not-found, first, output-count
}

fn library-function self: (addr program), spelling: (addr array byte) -> _: int {
  var name: int <- name-of-string self, spelling
  var id: int <- fact self, name, Fact-library-function
  return id
}

# Puts a word in a variable, where it can be followed or compared.
fn move-to-variable self: (addr program), operand: (addr operand) {
  break-if operand.place = Place-register
  break-if operand.place = Place-frame
  # The first three forms of `copy` take a word in memory, a number and a text.
  var form: int <- fact self, Name-copy, Fact-form
  var type: int <- copy operand.type
  {
    break-if operand.place = Place-indirect
    form <- add 2
    break-if operand.place = Place-text
    form <- decrement
    type <- copy Int-type
  }
  add-step self, form, 0, operand, 0, type
}

# Turns a handle into the addr of its object, and leaves any other operand as it is.
fn look-up self: (addr program), operand: (addr operand) {
  var type: int <- inside self, Handle, operand.type
  break-if type = Not-found
  type <- wrap-type self, Addr, type
  var form: int <- fact self, Name-lookup, Fact-form
  add-step self, form, 0, operand, 0, type
}

# Turns an addr or a handle into what it leads to.
fn follow self: (addr program), operand: (addr operand) {
  look-up self, operand
  move-to-variable self, operand
  dereference self, operand
}

# Turns an operand into what is at the end of any addrs and handles.
fn follow-all self: (addr program), operand: (addr operand) {
  break-if self.refused?
  break-unless self.types[operand.type].pointer?
  follow self, operand
  loop
}

# Turns an object into its addr. For a part of a larger one, that tests for null.
fn move-to-addr self: (addr program), object: (addr operand), part?: boolean {
  break-if self.refused?
  var type: int <- copy self.types[object.type].ungrouped
  type <- wrap-type self, Addr, type
  var name: int <- copy Name-address
  {
    break-if object.place != Place-indirect
    var ready?: boolean <- addr-in-temporary? self, object, part?
    {
      break-unless ready?
      describe-variable self, object.variable, object
      copy-to object.type, type
      return
    }
    break-unless part?
    name <- copy Name-get
  }
  var form: int <- fact self, name, Fact-form
  add-step self, form, 0, object, 0, type
}

# The temporary of an element is never null, so that needs no test.
fn addr-in-temporary? self: (addr program), object: (addr operand), part?: boolean -> _: boolean {
  {
    break-if object.value != 0
    var variable: (addr variable) <- copy &self.body.variables[object.variable]
    break-if variable.name != Not-found
    var form: int <- copy self.body.statements[variable.declared-at].subject
    {
      break-if self.primitives.forms[form].operation = Op-index
      break-unless part?
      return 0/false
    }
    return 1/true
  }
  return 0/false
}
