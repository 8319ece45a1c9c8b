# Finds how long each register variable is needed, and which blocks are jumped to.
#
# A statement reads at one moment and writes at the next, so a variable may take the register of one
# that its own initializer reads for the last time.

const Deepest-weighed-loop 4
const Heaviest 0x40000000

fn reading-moment position: int -> _: int {
  var moment: int <- copy position
  moment <- add moment
  return moment
}

fn writing-moment position: int -> _: int {
  var moment: int <- copy position
  moment <- add moment
  moment <- increment
  return moment
}

fn analyze-liveness self: (addr translator) {
  make-room-for-plans self
  survey-body self
  measure-lifetimes self
  break-if self.shows-registers? = 0/false
  keep-named-variables self
}

fn make-room-for-plans self: (addr translator) {
  {
    var storage: (addr handle array variable-plan) <- get self, variables
    var plans: (addr array variable-plan) <- lookup *storage
    var room: int <- length plans
    break-if room >= self.program.body.variable-count
    grow-array storage
    loop
  }
  {
    var storage: (addr handle array block-plan) <- get self, blocks
    var plans: (addr array block-plan) <- lookup *storage
    var room: int <- length plans
    break-if room >= self.program.body.block-count
    grow-array storage
    loop
  }
}

fn survey-body self: (addr translator) {
  copy-to self.clobbers.count, 0
  copy-to self.makes-system-call?, 0/false
  copy-to self.shows-registers?, 0/false
  var statements: (addr array statement) <- lookup self.program.body.statements
  var position: int <- copy 0
  {
    var statement: (addr statement) <- index statements, position
    copy-to self.position, position
    survey-statement self, statement
    position <- increment
    loop-if position < self.program.body.statement-count
  }
}

fn survey-statement self: (addr translator), statement: (addr statement) {
  var clobbers: (addr int-vector) <- get self, clobbers
  {
    break-if statement.action != Action-primitive
    var forms: (addr array form) <- lookup self.program.primitives.forms
    var form: (addr form) <- index forms, statement.subject
    division: {
      {
        break-if form.operation = Op-divide
        break-if form.operation != Op-remainder, division
      }
      push-int clobbers, self.position
    }
    return
  }
  {
    break-if statement.action != Action-call
    survey-call self, statement.subject
    return
  }
  break-if statement.action = Action-declare
  break-if statement.action = Action-return
  var id: int <- copy statement.subject
  var plans: (addr array block-plan) <- lookup self.blocks
  var plan: (addr block-plan) <- index plans, id
  {
    break-if statement.action != Action-open
    clear-object plan
    copy-to self.block, id
    return
  }
  {
    break-if statement.action != Action-close
    var blocks: (addr array block) <- lookup self.program.body.blocks
    var block: (addr block) <- index blocks, id
    copy-to self.block, block.parent
    return
  }
  var afar?: boolean <- innermost-with-braces? self, id
  afar? <- xor 1
  {
    break-if statement.action != Action-break
    or-with plan.breaks-from-afar?, afar?
    return
  }
  copy-to plan.loops?, 1/true
  or-with plan.loops-from-afar?, afar?
}

# The function's own block has no braces in SubX.
fn innermost-with-braces? self: (addr translator), block: int -> _: boolean {
  {
    break-if block != self.block
    break-if block = 0
    return 1/true
  }
  return 0/false
}

fn survey-call self: (addr translator), id: int {
  var program: (addr program) <- get self, program
  var functions: (addr array function) <- lookup program.functions
  var callee: (addr function) <- index functions, id
  var system?: boolean <- system-call? program, callee
  or-with self.makes-system-call?, system?
  or-with self.shows-registers?, system?
  {
    break-if callee.has-body? != 0/false
    break-if callee.side = Side-library
    copy-to self.shows-registers?, 1/true
  }
  break-if callee.results = callee.end
  var clobbers: (addr int-vector) <- get self, clobbers
  push-int clobbers, self.position
}

# `nesting` holds where each open loop ends, outermost first.
fn measure-lifetimes self: (addr translator) {
  copy-to self.nesting.count, 0
  var statements: (addr array statement) <- lookup self.program.body.statements
  var declared: int <- copy 0
  copy-to self.position, 0
  {
    {
      var new?: boolean <- declared-here? self, declared
      break-if new? = 0/false
      var plans: (addr array variable-plan) <- lookup self.variables
      var plan: (addr variable-plan) <- index plans, declared
      var start: int <- writing-moment self.position
      copy-to plan.end, start
      copy-to plan.weight, 0
      copy-to plan.loops-outside, self.nesting.count
      declared <- increment
      loop
    }
    var statement: (addr statement) <- index statements, self.position
    track-loop self, statement
    note-uses self, statement
    increment self.position
    loop-if self.position < self.program.body.statement-count
  }
}

# Does nothing for a statement that is not a brace.
fn track-loop self: (addr translator), brace: (addr statement) {
  {
    break-if brace.action = Action-open
    break-if brace.action = Action-close
    return
  }
  var plans: (addr array block-plan) <- lookup self.blocks
  var plan: (addr block-plan) <- index plans, brace.subject
  break-if plan.loops? = 0/false
  {
    break-if brace.action != Action-close
    decrement self.nesting.count
    return
  }
  var end: int <- block-end-moment self, brace.subject
  var loop-ends: (addr int-vector) <- get self, nesting
  push-int loop-ends, end
}

fn block-end-moment self: (addr translator), id: int -> _: int {
  var blocks: (addr array block) <- lookup self.program.body.blocks
  var block: (addr block) <- index blocks, id
  var moment: int <- writing-moment block.close
  return moment
}

fn note-uses self: (addr translator), statement: (addr statement) {
  var operands: (addr array operand) <- lookup self.program.body.operands
  var moment: int <- reading-moment self.position
  var next: int <- copy statement.inouts
  {
    break-if next = statement.end
    var inout: (addr operand) <- index operands, next
    next <- increment
    loop-if inout.variable = Not-found
    note-use self, inout.variable, moment
    loop
  }
  moment <- increment
  next <- copy statement.outputs
  {
    break-if next = statement.inouts
    var output: (addr operand) <- index operands, next
    next <- increment
    note-use self, output.variable, moment
    loop-if statement.action != Action-primitive
    note-use-of-hidden self, statement.subject, output.variable
  }
}

# An initializer that reads its output, as in `var x/eax: int <- add 2`, reads the variable that it hides.
fn note-use-of-hidden self: (addr translator), form-id: int, id: int {
  var forms: (addr array form) <- lookup self.program.primitives.forms
  var form: (addr form) <- index forms, form-id
  break-if form.updates? = 0/false
  var variables: (addr array variable) <- lookup self.program.body.variables
  var variable: (addr variable) <- index variables, id
  break-if variable.declared-at != self.position
  break-if variable.home != Home-named
  break-if variable.hides = Not-found
  var moment: int <- reading-moment self.position
  note-use self, variable.hides, moment
}

# A use inside a loop that started after the declaration comes round again, so it lasts as long as that loop.
fn note-use self: (addr translator), id: int, moment: int {
  var plans: (addr array variable-plan) <- lookup self.variables
  var plan: (addr variable-plan) <- index plans, id
  var loop-ends: (addr int-vector) <- get self, nesting
  var loops: int <- copy loop-ends.count
  var end: int <- copy moment
  {
    break-if plan.loops-outside >= loops
    end <- int-at loop-ends, plan.loops-outside
  }
  copy-to plan.end, end
  {
    break-if loops <= Deepest-weighed-loop
    loops <- copy Deepest-weighed-loop
  }
  loops <- multiply 3
  var weight: int <- copy 1
  weight <- shift-left loops
  add-to plan.weight, weight
  break-if plan.weight <= Heaviest
  copy-to plan.weight, Heaviest
}

# Hand-written SubX may read a register that no Mu statement does.
fn keep-named-variables self: (addr translator) {
  var variables: (addr array variable) <- lookup self.program.body.variables
  var plans: (addr array variable-plan) <- lookup self.variables
  var id: int <- copy self.program.body.variable-count
  {
    id <- decrement
    break-if id < 0
    var variable: (addr variable) <- index variables, id
    loop-if variable.home != Home-named
    var plan: (addr variable-plan) <- index plans, id
    var end: int <- block-end-moment self, variable.block
    copy-to plan.end, end
    loop
  }
}
