# Calls and `return`: values must have the declared types, and a type parameter stands for one type in each call.

fn check-call self: (addr program), id: int {
  var callee: (addr function) <- copy &self.functions[id]
  {
    break-unless callee.broken?
    refuse-quietly self
    return
  }
  increment self.call-count
  check-arguments self, callee
  check-call-outputs self, callee
  break-if self.refused?
  {
    break-if callee.name != Name-next-token-from-slice
    break-if callee.side != Side-library
    copy-to self.has-ranges?, 1/true
    var copying: int <- library-function self, "__copy-next-token"
    copy-to id, copying
  }
  change-flags self, Flags-undefined, 0/no-inout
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
  require-count self, self.inouts, self.operand-count, callee.parameters, callee.results, "the call has the wrong number of arguments"
  var position: int <- copy self.inouts
  var id: int <- copy callee.parameters
  {
    break-if id >= callee.results
    break-if self.refused?
    var argument: (addr operand) <- copy &self.operands[position]
    var parameter: (addr slot) <- copy &self.slots[id]
    position <- increment
    id <- increment
    var matches?: boolean <- type-matches? self, parameter.type, argument.type
    loop-if matches?
    require-conversion self, argument, parameter.type
    # An integer literal gives a float its bits.
    give-type argument, parameter.type, argument.size
    loop
  }
}

fn check-call-outputs self: (addr program), callee: (addr function) {
  break-if self.inouts = 0
  require-count self, 0, self.inouts, callee.results, callee.end, "a call takes all of the results, or none"
  var position: int <- copy 0
  var id: int <- copy callee.results
  outputs: {
    break-if id >= callee.end
    break-if self.refused?
    var output: (addr operand) <- copy &self.operands[position]
    var result: (addr slot) <- copy &self.slots[id]
    require-own-register self, output, position
    position <- increment
    id <- increment
    var matches?: boolean <- type-matches? self, result.type, output.type
    loop-if matches?
    {
      break-if result.type != Byte-type
      loop-if output.type = Int-type, outputs
    }
    refuse-operand self, output, "the result has another type"
  }
}

# No output before `position` may be in this one's register.
fn require-own-register self: (addr program), output: (addr operand), position: int {
  var variable: (addr variable) <- copy &self.body.variables[output.variable]
  earlier-outputs: {
    break-if position = 0
    decrement position
    {
      break-if self.operands[position].variable = output.variable
      loop-if self.operands[position].variable != variable.hides, earlier-outputs
    }
    refuse-operand self, output, "two outputs are in the same register"
  }
}

# A type parameter matches the whole rest of a type, and then stands for that until the call is checked.
fn type-matches? self: (addr program), declared: int, actual: int -> _: boolean {
  var parameter: int <- copy self.types[declared].parameter
  generic: {
    break-if parameter = Not-found
    {
      break-if declared = parameter
      var wanted: int <- copy self.types[declared].outermost
      var given: int <- copy self.types[actual].outermost
      break-if given != wanted, generic
      wanted <- copy self.types[declared].inner
      copy-to declared, wanted
      given <- copy self.types[actual].inner
      copy-to actual, given
      loop
    }
    var rest: int <- copy self.types[actual].ungrouped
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
    break-if self.types[parameter].bound-in = self.call-count
    copy-to self.types[parameter].bound-in, self.call-count
    copy-to self.types[parameter].bound-to, type
  }
  return self.types[parameter].bound-to
}

# A value of another type must pass or return as the declared one.
fn require-conversion self: (addr program), value: (addr operand), declared: int {
  {
    break-if declared != Refused-type
    refuse-quietly self
  }
  {
    break-if value.type != Number-type
    break-if self.types[declared].kind != Kind-scalar
    {
      break-if declared != Byte-type
      require-byte-range self, value
    }
    return
  }
  {
    break-if value.type != Zero-type
    var fits?: boolean <- fits-register? self, declared
    break-unless fits?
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
  var function: (addr function) <- copy &self.functions[self.function]
  require-count self, self.inouts, self.operand-count, function.results, function.end, "`return` gives one value for each output"
  var position: int <- copy self.inouts
  var id: int <- copy function.results
  {
    break-if id >= function.end
    break-if self.refused?
    var value: (addr operand) <- copy &self.operands[position]
    var result: (addr slot) <- copy &self.slots[id]
    position <- increment
    id <- increment
    loop-if value.type = result.type
    require-conversion self, value, result.type
    loop-if result.type != Float-type
    refuse-operand self, value, "a float is needed here"
  }
  break-if self.refused?
  add-statement self, Action-return, Not-found, 0, Not-found
  begin-dead-code self
}
