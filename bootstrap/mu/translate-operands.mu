# Finds where operands are, and lends registers to a statement whose operands are not where x86 wants them.
#
# A register that holds nothing needed is lent as it is. Otherwise it is pushed, and popped after the
# statement. A *class* is the set of registers that would do.

fn variable-home self: (addr translator), id: int -> _: int, _: int {
  {
    break-if self.variables[id].register = Not-found
    return self.variables[id].register, 0
  }
  return At-frame, self.variables[id].offset
}

# The register of the operand's variable, or Not-found.
fn operand-register self: (addr translator), operand: (addr operand) -> _: int {
  {
    break-if operand.variable = Not-found
    return self.variables[operand.variable].register
  }
  return Not-found
}

# Those of the body's operands from `first` up to `end`.
fn operand-registers self: (addr translator), first: int, end: int -> _: int {
  var registers: int <- copy 0
  {
    break-if first = end
    var register: int <- operand-register self, &self.program.body.operands[first]
    registers <- with-register registers, register
    increment first
    loop
  }
  return registers
}

# Whether the operand is memory behind an addr that is itself in memory.
fn doubly-indirect? self: (addr translator), operand: (addr operand) -> _: boolean {
  {
    break-if operand.place != Place-indirect
    var register: int <- operand-register self, operand
    break-if register != Not-found
    return 1/true
  }
  return 0/false
}

fn locate self: (addr translator), operand: (addr operand) -> _: int, _: int {
  {
    break-if operand.place != Place-register
    var at: int, value: int <- variable-home self, operand.variable
    return at, value
  }
  {
    break-if operand.place != Place-literal
    {
      break-if operand.float?
      return At-number, operand.value
    }
    var number: int <- copy self.constants.count
    push-int &self.constants, operand.value
    return At-constant, number
  }
  {
    break-if operand.place != Place-text
    var register: int <- borrow self, General-registers
    load-operand self, register, operand
    return register, 0
  }
  var at: int, offset: int <- locate-memory self, operand
  {
    break-if operand.size != 1
    at <- add At-byte
    return at, offset
  }
  at <- add At-word
  return at, offset
}

# A base register and an offset from it.
fn locate-memory self: (addr translator), operand: (addr operand) -> _: int, _: int {
  var at: int, value: int <- variable-home self, operand.variable
  {
    break-if operand.place != Place-frame
    value <- add operand.value
    return Ebp, value
  }
  var base: int <- in-general-register self, at, value
  return base, operand.value
}

# Borrows nothing, unless it loads an xmm register from an operand that is doubly indirect.
fn load-operand self: (addr translator), register: int, operand: (addr operand) {
  {
    break-if operand.place != Place-text
    emit-opcode self, "b8/copy"
    add-register-to-opcode self, register
    end-with-string self, operand
    return
  }
  var spare: int <- copy self.spare
  copy-to self.spare, register
  var at: int, value: int <- locate self, operand
  write-load self, register, at, value
  copy-to self.spare, spare
}

# A register that holds the value, to be read only.
fn in-general-register self: (addr translator), at: int, value: int -> _: int {
  {
    break-if at >= Xmm0
    return at
  }
  var register: int <- borrow self, General-registers
  write-load self, register, at, value
  return register
}

# `id` is a position among the body's operands.
fn operand-in-register self: (addr translator), id: int -> _: int {
  var at: int, value: int <- locate self, &self.program.body.operands[id]
  var register: int <- in-general-register self, at, value
  return register
}

fn borrow self: (addr translator), class: int -> _: int {
  var register: int <- copy self.spare
  {
    var suits?: boolean <- has-register? class, register
    break-unless suits?
    copy-to self.spare, Not-found
    return register
  }
  register <- find-idle-register self, class
  {
    break-if register != Not-found
    var others: int <- without-registers class, self.taken
    register, others <- split-registers others
    push-until-done self, register
  }
  take-register self, register
  return register
}

# One that the function overwrites anyway is best, since another costs a push and a pop at each call.
fn find-idle-register self: (addr translator), class: int -> _: int {
  var now: int <- reading-moment self.position
  var rest: int <- without-registers class, self.taken
  var second-best: int <- copy Not-found
  {
    break-if rest = 0
    var register: int <- copy 0
    register, rest <- split-registers rest
    loop-if self.registers[register].live-until >= now
    {
      var overwritten?: boolean <- has-register? self.overwritten, register
      break-unless overwritten?
      return register
    }
    loop-if second-best != Not-found
    loop-if register >= Xmm0
    second-best <- copy register
    loop
  }
  return second-best
}

# The prologue saves a general register that is taken, but its xmm registers are fixed in advance.
fn take-register self: (addr translator), register: int {
  var bit: int <- with-register 0, register
  or-with self.taken, bit
  bit <- and General-registers
  or-with self.overwritten, bit
}

# Whether a later statement, or the caller, needs what is in the register.
fn needed-later? self: (addr translator), register: int -> _: boolean {
  var plan: (addr register-plan) <- copy &self.registers[register]
  var now: int <- writing-moment self.position
  {
    break-if plan.live-until <= now
    return 1/true
  }
  var callers: int <- without-registers Float-registers, self.overwritten
  var needed?: boolean <- has-register? callers, register
  return needed?
}

# Takes a register that an instruction insists on.
fn claim-register self: (addr translator), register: int {
  {
    var needed?: boolean <- needed-later? self, register
    break-unless needed?
    push-until-done self, register
  }
  take-register self, register
}

fn push-until-done self: (addr translator), register: int {
  write-push self, register, 0
  push-int &self.pushed, register
}

fn repay-loans self: (addr translator) {
  copy-to self.taken, 0
  copy-to self.spare, Not-found
  {
    break-if self.pushed.count = 0
    var register: int <- pop-int &self.pushed
    write-pop self, register
    loop
  }
}
