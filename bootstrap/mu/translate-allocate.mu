# Gives registers to automatic variables by linear scan, around the variables that name theirs.
#
# A variable keeps one register for its whole life. When none is free, the least used of the candidates
# lives in the frame instead.

fn allocate-registers self: (addr translator) {
  clear-register-plans self
  place-named-variables self
  var next-clobber: int <- copy 0
  var id: int <- copy 0
  {
    break-if id = self.program.body.variable-count
    var variable: (addr variable) <- copy &self.program.body.variables[id]
    {
      break-if variable.home != Home-named
      occupy-named-register self, id
    }
    {
      break-if variable.home != Home-automatic
      var clobbered-at: int <- copy 0
      next-clobber, clobbered-at <- find-clobber self, next-clobber, variable.declared-at
      place-automatic self, id, variable, clobbered-at
    }
    id <- increment
    loop
  }
}

fn clear-register-plans self: (addr translator) {
  var registers: (addr array register-plan) <- copy self.registers
  var register: int <- copy 0
  {
    clear-object &registers[register]
    copy-to registers[register].tenant, Not-found
    copy-to registers[register].next-named, Never
    register <- increment
    loop-if register < Register-count
  }
}

# Goes backwards, so that each learns of the next in its register.
fn place-named-variables self: (addr translator) {
  var id: int <- copy self.program.body.variable-count
  {
    id <- decrement
    break-if id < 0
    var variable: (addr variable) <- copy &self.program.body.variables[id]
    copy-to self.variables[id].register, Not-found
    loop-if variable.home != Home-named
    copy-to self.variables[id].register, variable.register
    var register: (addr register-plan) <- copy &self.registers[variable.register]
    copy-to self.variables[id].successor, register.next-named
    var start: int <- writing-moment variable.declared-at
    copy-to register.next-named, start
    loop
  }
}

fn occupy-named-register self: (addr translator), id: int {
  var plan: (addr variable-plan) <- copy &self.variables[id]
  copy-to self.registers[plan.register].next-named, plan.successor
  break-if self.registers[plan.register].named-until >= plan.end
  copy-to self.registers[plan.register].named-until, plan.end
}

# Searches the clobbers from `first` for one after `position`. Returns which it is, and its moment or Never.
fn find-clobber self: (addr translator), first: int, position: int -> _: int, _: int {
  var next: int <- copy first
  {
    break-if next = self.clobbers.count
    {
      break-if self.clobbers.items[next] <= position
      var moment: int <- writing-moment self.clobbers.items[next]
      return next, moment
    }
    next <- increment
    loop
  }
  return next, Never
}

fn place-automatic self: (addr translator), id: int, variable: (addr variable), clobbered-at: int {
  var plan: (addr variable-plan) <- copy &self.variables[id]
  var start: int <- writing-moment variable.declared-at
  var register: int, stop: int, step: int <- order-of-choice variable.type, plan.end, clobbered-at
  register <- subtract step
  var choice: int <- copy Not-found
  var evicted: int <- copy Not-found
  var lightest: int <- copy plan.weight
  search: {
    register <- add step
    break-if register = stop
    var usable?: boolean, rival: int <- judge-register self, register, start, plan.end
    loop-unless usable?
    {
      break-if rival != Not-found
      choice <- copy register
      evicted <- copy Not-found
      break search
    }
    loop-if self.variables[rival].weight >= lightest
    choice <- copy register
    evicted <- copy rival
    lightest <- copy self.variables[rival].weight
    loop
  }
  {
    break-if evicted = Not-found
    copy-to self.variables[evicted].register, Not-found
  }
  break-if choice = Not-found
  copy-to plan.register, choice
  copy-to self.registers[choice].tenant, id
}

# The first register to try, the one to stop at, and the step. Calls and divisions take their results
# in the first registers, so a variable that outlives one starts from the last.
fn order-of-choice type: int, end: int, clobbered-at: int -> _: int, _: int, _: int {
  {
    break-if type != Float-type
    return Xmm0, Register-count, 1
  }
  {
    break-if clobbered-at >= end
    return Edi, -1, -1
  }
  return Eax, Xmm0, 1
}

# Whether an automatic variable could have the register from `start` to `end`, and which other one would have to leave.
fn judge-register self: (addr translator), register: int, start: int, end: int -> _: boolean, _: int {
  {
    break-if register = Esp
    break-if register = Ebp
    var plan: (addr register-plan) <- copy &self.registers[register]
    break-if plan.named-until >= start
    break-if plan.next-named <= end
    {
      break-if register != Eax
      break-unless self.makes-system-call?
      return 0/false, Not-found
    }
    {
      break-if plan.tenant = Not-found
      break-if self.variables[plan.tenant].end < start
      return 1/true, plan.tenant
    }
    return 1/true, Not-found
  }
  return 0/false, Not-found
}
