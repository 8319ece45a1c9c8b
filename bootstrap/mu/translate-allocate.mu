# Gives registers to automatic variables by linear scan, around the variables that name theirs.
#
# A variable keeps one register for its whole life. When none is free, the least used of the candidates
# lives in the frame instead.

fn allocate-registers self: (addr translator) {
  clear-register-plans self
  place-named-variables self
  var variables: (addr array variable) <- lookup self.program.body.variables
  var next-clobber: int <- copy 0
  var id: int <- copy 0
  {
    break-if id = self.program.body.variable-count
    var variable: (addr variable) <- index variables, id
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
  var registers: (addr array register-plan) <- lookup self.registers
  var register: int <- copy 0
  {
    var plan: (addr register-plan) <- index registers, register
    clear-object plan
    copy-to plan.tenant, Not-found
    copy-to plan.next-named, Never
    register <- increment
    loop-if register < Register-count
  }
}

# Goes backwards, so that each learns of the next in its register.
fn place-named-variables self: (addr translator) {
  var variables: (addr array variable) <- lookup self.program.body.variables
  var plans: (addr array variable-plan) <- lookup self.variables
  var registers: (addr array register-plan) <- lookup self.registers
  var id: int <- copy self.program.body.variable-count
  {
    id <- decrement
    break-if id < 0
    var variable: (addr variable) <- index variables, id
    var plan: (addr variable-plan) <- index plans, id
    copy-to plan.register, Not-found
    loop-if variable.home != Home-named
    copy-to plan.register, variable.register
    var register: (addr register-plan) <- index registers, variable.register
    copy-to plan.successor, register.next-named
    var start: int <- writing-moment variable.declared-at
    copy-to register.next-named, start
    loop
  }
}

fn occupy-named-register self: (addr translator), id: int {
  var plans: (addr array variable-plan) <- lookup self.variables
  var plan: (addr variable-plan) <- index plans, id
  var registers: (addr array register-plan) <- lookup self.registers
  var register: (addr register-plan) <- index registers, plan.register
  copy-to register.next-named, plan.successor
  break-if register.named-until >= plan.end
  copy-to register.named-until, plan.end
}

# Searches the clobbers from `first` for one after `position`. Returns which it is, and its moment or Never.
fn find-clobber self: (addr translator), first: int, position: int -> _: int, _: int {
  var clobbers: (addr int-vector) <- get self, clobbers
  var next: int <- copy first
  {
    break-if next = clobbers.count
    var clobber: int <- int-at clobbers, next
    {
      break-if clobber <= position
      var moment: int <- writing-moment clobber
      return next, moment
    }
    next <- increment
    loop
  }
  return next, Never
}

fn place-automatic self: (addr translator), id: int, variable: (addr variable), clobbered-at: int {
  var plans: (addr array variable-plan) <- lookup self.variables
  var plan: (addr variable-plan) <- index plans, id
  var start: int <- writing-moment variable.declared-at
  var register: int, stop: int, step: int <- order-of-choice variable.float?, plan.end, clobbered-at
  register <- subtract step
  var choice: int <- copy Not-found
  var evicted: int <- copy Not-found
  var lightest: int <- copy plan.weight
  search: {
    register <- add step
    break-if register = stop
    var usable?: boolean, rival: int <- judge-register self, register, start, plan.end
    loop-if usable? = 0/false
    {
      break-if rival != Not-found
      choice <- copy register
      evicted <- copy Not-found
      break search
    }
    var rival-plan: (addr variable-plan) <- index plans, rival
    loop-if rival-plan.weight >= lightest
    choice <- copy register
    evicted <- copy rival
    lightest <- copy rival-plan.weight
    loop
  }
  {
    break-if evicted = Not-found
    var loser: (addr variable-plan) <- index plans, evicted
    copy-to loser.register, Not-found
  }
  break-if choice = Not-found
  copy-to plan.register, choice
  var registers: (addr array register-plan) <- lookup self.registers
  var chosen: (addr register-plan) <- index registers, choice
  copy-to chosen.tenant, id
}

# The first register to try, the one to stop at, and the step. Calls and divisions take their results
# in the first registers, so a variable that outlives one starts from the last.
fn order-of-choice float?: boolean, end: int, clobbered-at: int -> _: int, _: int, _: int {
  {
    break-if float? = 0/false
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
    var registers: (addr array register-plan) <- lookup self.registers
    var plan: (addr register-plan) <- index registers, register
    break-if plan.named-until >= start
    break-if plan.next-named <= end
    {
      break-if register != Eax
      break-if self.makes-system-call? = 0/false
      return 0/false, Not-found
    }
    {
      break-if plan.tenant = Not-found
      var plans: (addr array variable-plan) <- lookup self.variables
      var tenant: (addr variable-plan) <- index plans, plan.tenant
      break-if tenant.end < start
      return 1/true, plan.tenant
    }
    return 1/true, Not-found
  }
  return 0/false, Not-found
}
