# `next-token-from-slice` reads all that lies between two addrs, so both must point into one array.
#
# Each must be a register variable that only ever gets an element of that array. If the array is reached through a
# variable, that one is declared before them and never changes, so it is the same array whatever paths run.
# The array may be on the stack, so Mu calls a variant whose slice has its own copy of the token.

fn check-ranges self: (addr program) {
  break-unless self.has-ranges?
  var position: int <- copy 0
  {
    note-assignments self, &self.body.statements[position]
    position <- increment
    loop-if position < self.body.statement-count
  }
  var callee: int <- library-function self, "__copy-next-token"
  position <- copy -1
  {
    position <- increment
    break-if position = self.body.statement-count
    var call: (addr statement) <- copy &self.body.statements[position]
    loop-if call.action != Action-call
    loop-if call.subject != callee
    var second: int <- copy call.inouts
    second <- increment
    var start: int <- fixed-array self, &self.body.operands[call.inouts]
    var end: int <- fixed-array self, &self.body.operands[second]
    var same?: boolean <- same-array? self, start, end
    loop-if same?
    copy-to self.refused?, 0/false
    refuse-operand self, &self.body.operands[second], "the start and the end may not lie in one array"
    loop
  }
}

# A variable in the frame counts where it is declared, is copied to, or has its address taken.
fn note-assignments self: (addr program), statement: (addr statement) {
  var array: int <- array-behind self, statement
  var position: int <- copy statement.outputs
  {
    break-if position = statement.inouts
    note-assignment self, self.body.operands[position].variable, array
    position <- increment
    loop
  }
  {
    break-if statement.action != Action-declare
    note-assignment self, statement.subject, Not-found
  }
  break-if statement.action != Action-primitive
  {
    var operation: int <- copy self.primitives.forms[statement.subject].operation
    break-if operation = Op-address
    {
      break-if statement.outputs != statement.inouts
      break-if operation != Op-copy
      note-frame-assignment self, &self.body.operands[position]
    }
    return
  }
  note-frame-assignment self, &self.body.operands[position]
}

fn note-frame-assignment self: (addr program), target: (addr operand) {
  break-if target.place != Place-frame
  note-assignment self, target.variable, Not-found
}

fn note-assignment self: (addr program), id: int, array: int {
  var variable: (addr variable) <- copy &self.body.variables[id]
  increment variable.assignments
  {
    break-if variable.assignments = 1
    var same?: boolean <- same-array? self, variable.array, array
    break-if same?
    copy-to array, Not-found
  }
  copy-to variable.array, array
}

# The operand with the array that a statement gives an element of, or Not-found. `&a[i]` passes through a temporary.
fn array-behind self: (addr program), statement: (addr statement) -> _: int {
  {
    break-if statement.action != Action-primitive
    var operation: int <- copy self.primitives.forms[statement.subject].operation
    {
      break-if operation = Op-index
      break-if operation = Op-index-by-offset
      var source: int <- array-of-temporary self, statement, operation
      return source
    }
    return statement.inouts
  }
  return Not-found
}

fn array-of-temporary self: (addr program), statement: (addr statement), operation: int -> _: int {
  {
    break-if operation != Op-copy
    var source: (addr operand) <- copy &self.body.operands[statement.inouts]
    break-if source.place != Place-register
    break-if self.body.variables[source.variable].name != Not-found
    return self.body.variables[source.variable].array
  }
  return Not-found
}

# The operand with the array that `bound` always points into, or Not-found.
fn fixed-array self: (addr program), bound: (addr operand) -> _: int {
  fixed: {
    break-if bound.place != Place-register
    var variable: (addr variable) <- copy &self.body.variables[bound.variable]
    break-if variable.array = Not-found
    var array: (addr operand) <- copy &self.body.operands[variable.array]
    {
      break-if array.place != Place-indirect
      var base: (addr variable) <- copy &self.body.variables[array.variable]
      break-if base.declared-at >= variable.declared-at, fixed
      break-if base.assignments > 1, fixed
      break-if base.home != Home-parameter
      break-if base.assignments > 0, fixed
    }
    return variable.array
  }
  return Not-found
}

fn same-array? self: (addr program), one: int, other: int -> _: boolean {
  {
    break-if one = Not-found
    break-if other = Not-found
    var first: (addr operand) <- copy &self.body.operands[one]
    var second: (addr operand) <- copy &self.body.operands[other]
    break-if first.place != second.place
    break-if first.variable != second.variable
    break-if first.value != second.value
    return 1/true
  }
  return 0/false
}
