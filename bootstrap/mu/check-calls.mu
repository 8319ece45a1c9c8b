# Calls and `return`: values must have the declared types, and a type parameter stands for one type in each call.

fn check-call self: (addr program), id: int {
  var functions: (addr array function) <- lookup self.functions
  var callee: (addr function) <- index functions, id
  {
    break-if callee.broken? = 0/false
    refuse-quietly self
    return
  }
  increment self.call-count
  check-arguments self, callee
  check-call-outputs self, callee
  break-if self.refused? != 0/false
  change-flags self, Flags-undefined, Not-found
  add-statement self, Action-call, id, 0, Not-found
}

# The statement must have an operand from `first` up to `end` for each slot from `first-slot` up to `end-slot`.
fn require-count self: (addr program), first: int, end: int, first-slot: int, end-slot: int, message: (addr array byte) {
  subtract-from end, first
  subtract-from end-slot, first-slot
  break-if end = end-slot
  refuse-word self, self.verb, message
}

fn check-arguments self: (addr program), callee: (addr function) {
  require-count self, self.inouts, self.body.operand-count, callee.parameters, callee.results, "the call has the wrong number of arguments"
  var operands: (addr array operand) <- lookup self.body.operands
  var slots: (addr array slot) <- lookup self.slots
  var position: int <- copy self.inouts
  var id: int <- copy callee.parameters
  {
    break-if id >= callee.results
    break-if self.refused? != 0/false
    var argument: (addr operand) <- index operands, position
    var parameter: (addr slot) <- index slots, id
    position <- increment
    id <- increment
    var matches?: boolean <- type-matches? self, parameter.type, argument.type
    loop-if matches? != 0/false
    require-conversion self, argument, parameter.type
    # An integer literal gives a float its bits.
    var float?: boolean <- float-type? parameter.type
    copy-to argument.float?, float?
    loop
  }
}

fn check-call-outputs self: (addr program), callee: (addr function) {
  break-if self.outputs = self.inouts
  require-count self, self.outputs, self.inouts, callee.results, callee.end, "a call takes all of the results, or none"
  var operands: (addr array operand) <- lookup self.body.operands
  var slots: (addr array slot) <- lookup self.slots
  var position: int <- copy self.outputs
  var id: int <- copy callee.results
  outputs: {
    break-if id >= callee.end
    break-if self.refused? != 0/false
    var output: (addr operand) <- index operands, position
    var result: (addr slot) <- index slots, id
    require-own-register self, output, position
    position <- increment
    id <- increment
    var matches?: boolean <- type-matches? self, result.type, output.type
    loop-if matches? != 0/false
    {
      break-if result.type != Byte-type
      loop-if output.type = Int-type, outputs
    }
    refuse-operand self, output, "the result has another type"
  }
}

# No output before `position` may be in this one's register.
fn require-own-register self: (addr program), output: (addr operand), position: int {
  var operands: (addr array operand) <- lookup self.body.operands
  var variables: (addr array variable) <- lookup self.body.variables
  var variable: (addr variable) <- index variables, output.variable
  earlier-outputs: {
    break-if position = self.outputs
    decrement position
    var earlier: (addr operand) <- index operands, position
    {
      break-if earlier.variable = output.variable
      loop-if earlier.variable != variable.hides, earlier-outputs
    }
    refuse-operand self, output, "two outputs are in the same register"
  }
}

# A type parameter matches the whole rest of a type, and then stands for that until the call is checked.
fn type-matches? self: (addr program), declared: int, actual: int -> _: boolean {
  var parameter: int <- type-parameter-of self, declared
  generic: {
    break-if parameter = Not-found
    {
      break-if declared = parameter
      var wanted: int <- type-fact self, declared, Type-outermost
      var given: int <- type-fact self, actual, Type-outermost
      break-if given != wanted, generic
      wanted <- type-fact self, declared, Type-inner
      copy-to declared, wanted
      given <- type-fact self, actual, Type-inner
      copy-to actual, given
      loop
    }
    var rest: int <- type-fact self, actual, Type-ungrouped
    copy-to actual, rest
    var meaning: int <- bind-type-parameter self, parameter, rest
    copy-to declared, meaning
  }
  {
    break-if declared != actual
    return 1/true
  }
  return 0/false
}

# Returns what the parameter stands for, which is `type` unless this call has settled that already.
fn bind-type-parameter self: (addr program), parameter: int, type: int -> _: int {
  {
    var call: int <- type-fact self, parameter, Type-bound-in
    break-if call = self.call-count
    set-type-fact self, parameter, Type-bound-in, self.call-count
    set-type-fact self, parameter, Type-bound-to, type
  }
  var meaning: int <- type-fact self, parameter, Type-bound-to
  return meaning
}

# A value of another type must pass or return as the declared one.
fn require-conversion self: (addr program), value: (addr operand), declared: int {
  {
    break-if declared != Refused-type
    refuse-quietly self
  }
  {
    break-if value.type != Number-type
    var scalar?: boolean <- scalar-type? self, declared
    break-if scalar? = 0/false
    {
      break-if declared != Byte-type
      require-byte-range self, value
    }
    return
  }
  {
    break-if value.type != Zero-type
    var fits?: boolean <- fits-register? self, declared
    break-if fits? = 0/false
    return
  }
  {
    break-if value.type != Byte-type
    break-if declared != Int-type
    return
  }
  refuse-operand self, value, "this does not have the declared type"
}

fn check-return self: (addr program) {
  var functions: (addr array function) <- lookup self.functions
  var function: (addr function) <- index functions, self.function
  require-count self, self.inouts, self.body.operand-count, function.results, function.end, "`return` gives one value for each output"
  var operands: (addr array operand) <- lookup self.body.operands
  var slots: (addr array slot) <- lookup self.slots
  var position: int <- copy self.inouts
  var id: int <- copy function.results
  {
    break-if id >= function.end
    break-if self.refused? != 0/false
    var value: (addr operand) <- index operands, position
    var result: (addr slot) <- index slots, id
    position <- increment
    id <- increment
    loop-if value.type = result.type
    require-conversion self, value, result.type
    loop-if result.type != Float-type
    refuse-operand self, value, "a float is needed here"
  }
  break-if self.refused? != 0/false
  add-statement self, Action-return, Not-found, 0, Not-found
  begin-dead-code self
}
