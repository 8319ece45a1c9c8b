# Blocks, branches and the scope of variables.
#
# A variable that is hidden while still needed waits in a slot of the frame, and every way out of the
# hiding block loads it again.

fn translate-open self: (addr translator), id: int {
  var plan: (addr block-plan) <- copy &self.blocks[id]
  copy-to plan.marked-variables, self.marked-variables
  copy-to plan.stack-top, self.stack-top
  copy-to self.block, id
  {
    break-unless plan.loops?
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
  var plan: (addr block-plan) <- copy &self.blocks[id]
  var label: int <- make-label Label-break, id
  {
    break-if id != 0
    close-function self, brace, label, plan.breaks-from-afar?
    return
  }
  var block: (addr block) <- copy &self.program.body.blocks[id]
  {
    break-unless self.reachable?
    var restores?: boolean <- must-restore? self, block.open
    break-unless restores?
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
  break-unless jumped-to?
  mark-statement self, brace
  leave-function self
}

fn translate-branch self: (addr translator), branch: (addr statement) {
  var label: int <- make-label Label-loop, branch.subject
  {
    break-if branch.action = Action-loop
    label <- make-label Label-break, branch.subject
  }
  var block: (addr block) <- copy &self.program.body.blocks[branch.subject]
  {
    break-if branch.condition != Not-found
    restore-hidden self, block.open
    write-jump self, Not-found, label
    copy-to self.reachable?, 0/false
    return
  }
  {
    var restores?: boolean <- must-restore? self, block.open
    break-if restores?
    write-jump self, branch.condition, label
    return
  }
  var opposite: int <- copy self.program.primitives.conditions[branch.condition].code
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
  {
    break-if limit = 0
    decrement limit
    var id: int <- copy self.hiders.items[limit]
    break-if self.program.body.variables[id].declared-at <= open
    var hidden: (addr variable) <- index self.program.body.variables, self.program.body.variables[id].hides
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
  var found: int <- copy self.hiders.count
  {
    found <- next-hider self, found, open
    break-if found = Not-found
    var id: int <- copy self.hiders.items[found]
    write-load self, self.variables[id].register, At-frame, self.variables[id].offset
    loop
  }
}

fn forget-hiders self: (addr translator), open: int {
  break-if self.hiders.count = 0
  var id: int <- last-int &self.hiders
  break-if self.program.body.variables[id].declared-at <= open
  decrement self.hiders.count
  loop
}

# Comes before the code of the statement that declares the variable.
fn save-hidden self: (addr translator), id: int {
  var variable: (addr variable) <- copy &self.program.body.variables[id]
  break-if variable.home != Home-named
  var slot: int <- frame-offset self, id
  break-if slot = 0
  write-store self, At-frame, slot, variable.register
  push-int &self.hiders, id
  mark-variable self, variable.hides, At-frame, slot
}

# Comes after it.
fn enter-scope-of self: (addr translator), id: int {
  var at: int, value: int <- variable-home self, id
  mark-variable self, id, at, value
  break-if at = At-frame
  break-if self.registers[at].live-until >= self.variables[id].end
  copy-to self.registers[at].live-until, self.variables[id].end
}
