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
  break-unless self.shows-registers?
  keep-named-variables self
}

fn make-room-for-plans self: (addr translator) {
  {
    var room: int <- length self.variables
    break-if room >= self.program.body.variable-count
    grow-array &self.variables
    loop
  }
  {
    var room: int <- length self.blocks
    break-if room >= self.program.body.block-count
    grow-array &self.blocks
    loop
  }
}

fn survey-body self: (addr translator) {
  copy-to self.clobbers.count, 0
  copy-to self.makes-system-call?, 0/false
  copy-to self.shows-registers?, 0/false
  var position: int <- copy 0
  {
    copy-to self.position, position
    survey-statement self, &self.program.body.statements[position]
    position <- increment
    loop-if position < self.program.body.statement-count
  }
}

fn survey-statement self: (addr translator), statement: (addr statement) {
  {
    break-if statement.action != Action-primitive
    {
      # Such an instruction insists on eax and edx.
      break-if self.program.primitives.forms[statement.subject].instruction = Not-found
      break-if self.program.primitives.forms[statement.subject].output-field != Implied
      push-int &self.clobbers, self.position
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
  var plan: (addr block-plan) <- copy &self.blocks[id]
  {
    break-if statement.action != Action-open
    clear-object plan
    copy-to self.block, id
    return
  }
  {
    break-if statement.action != Action-close
    copy-to self.block, self.program.body.blocks[id].parent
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
  var callee: (addr function) <- copy &self.program.functions[id]
  var system?: boolean <- system-call? &self.program, callee
  or-with self.makes-system-call?, system?
  or-with self.shows-registers?, system?
  {
    break-if callee.has-body?
    break-if callee.side = Side-library
    copy-to self.shows-registers?, 1/true
  }
  break-if callee.results = callee.end
  push-int &self.clobbers, self.position
}

# `nesting` holds where each open loop ends, outermost first.
fn measure-lifetimes self: (addr translator) {
  copy-to self.nesting.count, 0
  var declared: int <- copy 0
  copy-to self.position, 0
  {
    {
      var new?: boolean <- declared-here? self, declared
      break-unless new?
      var plan: (addr variable-plan) <- copy &self.variables[declared]
      var start: int <- writing-moment self.position
      copy-to plan.end, start
      copy-to plan.weight, 0
      copy-to plan.loops-outside, self.nesting.count
      declared <- increment
      loop
    }
    var statement: (addr statement) <- copy &self.program.body.statements[self.position]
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
  break-unless self.blocks[brace.subject].loops?
  {
    break-if brace.action != Action-close
    decrement self.nesting.count
    return
  }
  var end: int <- block-end-moment self, brace.subject
  push-int &self.nesting, end
}

fn block-end-moment self: (addr translator), id: int -> _: int {
  var moment: int <- writing-moment self.program.body.blocks[id].close
  return moment
}

fn note-uses self: (addr translator), statement: (addr statement) {
  var moment: int <- reading-moment self.position
  var next: int <- copy statement.inouts
  {
    break-if next = statement.end
    var inout: (addr operand) <- copy &self.program.body.operands[next]
    next <- increment
    loop-if inout.variable = Not-found
    note-use self, inout.variable, moment
    loop
  }
  moment <- increment
  next <- copy statement.outputs
  {
    break-if next = statement.inouts
    var output: (addr operand) <- copy &self.program.body.operands[next]
    next <- increment
    note-use self, output.variable, moment
    loop-if statement.action != Action-primitive
    note-use-of-hidden self, statement.subject, output.variable
    loop
  }
}

# An initializer that reads its output, as in `var x/eax: int <- add 2`, reads the variable that it hides.
fn note-use-of-hidden self: (addr translator), form-id: int, id: int {
  break-unless self.program.primitives.forms[form-id].updates?
  var variable: (addr variable) <- copy &self.program.body.variables[id]
  break-if variable.declared-at != self.position
  break-if variable.home != Home-named
  break-if variable.hides = Not-found
  var moment: int <- reading-moment self.position
  note-use self, variable.hides, moment
}

# A use inside a loop that started after the declaration comes round again, so it lasts as long as that loop.
fn note-use self: (addr translator), id: int, moment: int {
  var plan: (addr variable-plan) <- copy &self.variables[id]
  var loops: int <- copy self.nesting.count
  var end: int <- copy moment
  {
    break-if plan.loops-outside >= loops
    end <- copy self.nesting.items[plan.loops-outside]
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
  var id: int <- copy self.program.body.variable-count
  {
    id <- decrement
    break-if id < 0
    loop-if self.program.body.variables[id].home != Home-named
    var end: int <- block-end-moment self, self.program.body.variables[id].block
    copy-to self.variables[id].end, end
    loop
  }
}
