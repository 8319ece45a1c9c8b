# Blocks, branches and the scope of variables.
#
# A variable that is hidden while still needed waits in a slot of the frame, and every way out of the
# hiding block loads it again.

fn translate-open self: (addr translator), id: int {
  var plans: (addr array block-plan) <- lookup self.blocks
  var plan: (addr block-plan) <- index plans, id
  copy-to plan.marked-variables, self.marked-variables
  copy-to plan.stack-top, self.stack-top
  copy-to self.block, id
  {
    break-if plan.loops? = 0/false
    copy-to self.stack-top-known?, 0/false
  }
  {
    break-if id = 0
    indent self
    emit self, "{\n"
    increment self.depth
  }
  var label: int <- make-label Label-loop, id
  place-label self, label, plan.loops-from-afar?
}

fn translate-close self: (addr translator), brace: (addr statement) {
  var id: int <- copy brace.subject
  var plans: (addr array block-plan) <- lookup self.blocks
  var plan: (addr block-plan) <- index plans, id
  var label: int <- make-label Label-break, id
  {
    break-if id != 0
    close-function self, brace, label, plan.breaks-from-afar?
    return
  }
  var blocks: (addr array block) <- lookup self.program.body.blocks
  var block: (addr block) <- index blocks, id
  {
    break-if self.reachable? = 0/false
    var restores?: boolean <- must-restore? self, block.open
    break-if restores? = 0/false
    mark-statement self, brace
    restore-hidden self, block.open
  }
  forget-hiders self, block.open
  mark-drop self, plan.marked-variables
  decrement self.depth
  indent self
  emit self, "}\n"
  place-label self, label, plan.breaks-from-afar?
  copy-to self.block, block.parent
  copy-to self.reachable?, 1/true
  copy-to self.stack-top, plan.stack-top
  copy-to self.stack-top-known?, 0/false
  # A large variable's space is given back, in case a callee needs it.
  break-if self.latest-large-variable <= block.open
  write-address self, Esp, At-frame, self.stack-top
}

fn close-function self: (addr translator), brace: (addr statement), label: int, jumped-to?: boolean {
  place-label self, label, jumped-to?
  or-with jumped-to?, self.reachable?
  break-if jumped-to? = 0/false
  mark-statement self, brace
  leave-function self
}

fn translate-branch self: (addr translator), branch: (addr statement) {
  var label: int <- make-label Label-loop, branch.subject
  {
    break-if branch.action = Action-loop
    label <- make-label Label-break, branch.subject
  }
  var blocks: (addr array block) <- lookup self.program.body.blocks
  var block: (addr block) <- index blocks, branch.subject
  {
    break-if branch.condition != Not-found
    restore-hidden self, block.open
    write-jump self, Not-found, label
    copy-to self.reachable?, 0/false
    return
  }
  {
    var restores?: boolean <- must-restore? self, block.open
    break-if restores? != 0/false
    write-jump self, branch.condition, label
    return
  }
  var conditions: (addr array condition) <- lookup self.program.primitives.conditions
  var condition: (addr condition) <- index conditions, branch.condition
  var opposite: int <- copy condition.code
  opposite <- xor 1
  var untaken: int <- new-skip-label self
  write-jump-if self, opposite, untaken
  restore-hidden self, block.open
  write-jump self, Not-found, label
  place-label self, untaken, 1/named
}

# Searches the hiders below `limit`, latest first, for one in the block that opens at `open` that hides
# a variable from outside it. Returns its place among them, or Not-found.
fn next-hider self: (addr translator), limit: int, open: int -> _: int {
  var hiders: (addr int-vector) <- get self, hiders
  var variables: (addr array variable) <- lookup self.program.body.variables
  {
    break-if limit = 0
    decrement limit
    var id: int <- int-at hiders, limit
    var hider: (addr variable) <- index variables, id
    break-if hider.declared-at <= open
    var hidden: (addr variable) <- index variables, hider.hides
    loop-if hidden.declared-at >= open
    return limit
  }
  return Not-found
}

fn must-restore? self: (addr translator), open: int -> _: boolean {
  {
    var found: int <- next-hider self, self.hiders.count, open
    break-if found = Not-found
    return 1/true
  }
  return 0/false
}

fn restore-hidden self: (addr translator), open: int {
  var hiders: (addr int-vector) <- get self, hiders
  var plans: (addr array variable-plan) <- lookup self.variables
  var found: int <- copy hiders.count
  {
    found <- next-hider self, found, open
    break-if found = Not-found
    var id: int <- int-at hiders, found
    var plan: (addr variable-plan) <- index plans, id
    write-load self, plan.register, At-frame, plan.offset
    loop
  }
}

fn forget-hiders self: (addr translator), open: int {
  var hiders: (addr int-vector) <- get self, hiders
  break-if hiders.count = 0
  var id: int <- last-int hiders
  var variables: (addr array variable) <- lookup self.program.body.variables
  var hider: (addr variable) <- index variables, id
  break-if hider.declared-at <= open
  decrement hiders.count
  loop
}

# Comes before the code of the statement that declares the variable.
fn save-hidden self: (addr translator), id: int {
  var variables: (addr array variable) <- lookup self.program.body.variables
  var variable: (addr variable) <- index variables, id
  break-if variable.home != Home-named
  var slot: int <- frame-offset self, id
  break-if slot = 0
  write-store self, At-frame, slot, variable.register
  var hiders: (addr int-vector) <- get self, hiders
  push-int hiders, id
  mark-variable self, variable.hides, At-frame, slot
}

# Comes after it.
fn enter-scope-of self: (addr translator), id: int {
  var at: int, value: int <- variable-home self, id
  mark-variable self, id, at, value
  break-if at = At-frame
  var plans: (addr array variable-plan) <- lookup self.variables
  var plan: (addr variable-plan) <- index plans, id
  var registers: (addr array register-plan) <- lookup self.registers
  var register: (addr register-plan) <- index registers, at
  break-if register.live-until >= plan.end
  copy-to register.live-until, plan.end
}
