# Lays out a function's frame, and writes the code that builds it and takes it down.
#
# From ebp downwards: room for the caller's six general registers, the caller's xmm registers, slots for
# spilled and hidden variables, and then the stack variables, each pushed where it is declared. Nothing
# pops those: esp may be lower than it need be, and is set again before the next one is pushed. So
# leaving a block keeps the flags.

const First-parameter 8

fn lay-out-frame self: (addr translator) {
  var used: int <- registers-of-variables self
  copy-to self.overwritten, used
  used <- and Float-registers
  var floats: int <- without-registers used, self.outputs
  copy-to self.saved-floats, floats
  var saves: int <- count-registers floats
  saves <- shift-left 2
  saves <- add General-save-area
  copy-to self.fixed-size, saves
  copy-to self.has-stack-variables?, 0/false
  copy-to self.nesting.count, 0
  var id: int <- copy 0
  {
    break-if id = self.program.body.variable-count
    inherit-space self, id, saves
    place-in-frame self, id
    id <- increment
    loop
  }
  lower-stack-variables self
}

fn registers-of-variables self: (addr translator) -> _: int {
  var registers: int <- copy 0
  var id: int <- copy 0
  {
    break-if id = self.program.body.variable-count
    registers <- with-register registers, self.variables[id].register
    id <- increment
    loop
  }
  return registers
}

# A variable starts from the space in use by the latest one still in scope. `nesting` holds those.
fn inherit-space self: (addr translator), id: int, saves: int {
  var start: int <- writing-moment self.program.body.variables[id].declared-at
  var plan: (addr variable-plan) <- copy &self.variables[id]
  copy-to plan.slots-in-use, saves
  copy-to plan.stack-in-use, 0
  {
    break-if self.nesting.count = 0
    var latest: int <- pop-int &self.nesting
    var end: int <- block-end-moment self, self.program.body.variables[latest].block
    loop-if end < start
    increment self.nesting.count
    copy-to plan.slots-in-use, self.variables[latest].slots-in-use
    copy-to plan.stack-in-use, self.variables[latest].stack-in-use
  }
  push-int &self.nesting, id
}

fn place-in-frame self: (addr translator), id: int {
  var variable: (addr variable) <- copy &self.program.body.variables[id]
  var plan: (addr variable-plan) <- copy &self.variables[id]
  copy-to plan.offset, 0
  {
    break-if variable.home != Home-parameter
    copy-to plan.offset, variable.offset
    add-to plan.offset, First-parameter
    return
  }
  {
    break-if variable.home != Home-stack
    copy-to self.has-stack-variables?, 1/true
    var size: int <- words-in variable.size
    size <- shift-left 2
    add-to plan.stack-in-use, size
    subtract-from plan.offset, plan.stack-in-use
    return
  }
  {
    break-if plan.register = Not-found
    var hides-needed?: boolean <- hides-needed-variable? self, variable
    break-if hides-needed?
    return
  }
  add-to plan.slots-in-use, 4
  subtract-from plan.offset, plan.slots-in-use
  break-if plan.slots-in-use <= self.fixed-size
  copy-to self.fixed-size, plan.slots-in-use
}

fn words-in size: int -> _: int {
  var words: int <- copy size
  words <- add 3
  words <- shift-right 2
  return words
}

fn hides-needed-variable? self: (addr translator), variable: (addr variable) -> _: boolean {
  {
    break-if variable.home != Home-named
    break-if variable.hides = Not-found
    break-if self.program.body.variables[variable.hides].block = variable.block
    var plan: (addr variable-plan) <- copy &self.variables[variable.hides]
    var start: int <- writing-moment variable.declared-at
    break-if plan.end <= start
    return 1/true
  }
  return 0/false
}

# They go below the slots, whose number is known only now.
fn lower-stack-variables self: (addr translator) {
  var id: int <- copy self.program.body.variable-count
  {
    id <- decrement
    break-if id < 0
    loop-if self.program.body.variables[id].home != Home-stack
    subtract-from self.variables[id].offset, self.fixed-size
    loop
  }
}

# The general registers to keep for the caller.
fn saved-registers self: (addr translator) -> _: int {
  var saved: int <- without-registers self.overwritten, self.outputs
  saved <- and General-registers
  return saved
}

fn write-prologue self: (addr translator) {
  write-push self, Ebp, 0
  write-load self, Ebp, Esp, 0
  var rest: int <- saved-registers self
  var words: int <- copy self.fixed-size
  words <- shift-right 2
  {
    break-if rest = 0
    var register: int <- copy 0
    register, rest <- split-registers rest
    write-push self, register, 0
    words <- decrement
    loop
  }
  make-slots: {
    break-if self.fixed-size = General-save-area
    {
      break-if self.fixed-size <= Largest-untouched-stack
      push-zeros self, words
      break make-slots
    }
    var bottom: int <- copy self.fixed-size
    bottom <- negate
    write-address self, Esp, At-frame, bottom
  }
  move-saved-floats self, "f3 0f 11/<-"
}

fn move-saved-floats self: (addr translator), instruction: (addr array byte) {
  var slot: int <- copy General-save-area
  slot <- negate
  var rest: int <- copy self.saved-floats
  {
    break-if rest = 0
    var register: int <- copy 0
    register, rest <- split-registers rest
    slot <- subtract 4
    write-binary self, instruction, At-frame, slot, register
    loop
  }
}

# No epilogue is longer, whichever general registers it turns out to restore.
fn epilogue-bound self: (addr translator) -> _: int {
  var bound: int <- count-registers self.saved-floats
  bound <- multiply 5
  bound <- add 11
  return bound
}

fn write-epilogue self: (addr translator) {
  move-saved-floats self, "f3 0f 10/->"
  var saved: int <- saved-registers self
  restore: {
    reset-esp: {
      {
        break-if self.has-stack-variables?
        break-if self.fixed-size = General-save-area, reset-esp
      }
      {
        break-if saved != 0
        write-plain self, "c9/leave"
        break restore
      }
      var last-save: int <- count-registers saved
      last-save <- multiply -4
      write-address self, Esp, At-frame, last-save
    }
    var register: int <- copy Xmm0
    {
      register <- decrement
      break-if register < 0
      var saved?: boolean <- has-register? saved, register
      loop-unless saved?
      write-pop self, register
      loop
    }
    write-pop self, Ebp
  }
  write-plain self, "c3/return"
}

fn push-variable self: (addr translator), id: int {
  var variable: (addr variable) <- copy &self.program.body.variables[id]
  var start: int <- frame-offset self, id
  var words: int <- words-in variable.size
  {
    break-if self.stack-top-known?
    write-address self, Esp, At-frame, self.stack-top
  }
  var header-words: int <- words-in variable.header-size
  words <- subtract header-words
  push-zeros self, words
  {
    break-if header-words = 0
    var data-size: int <- copy variable.size
    data-size <- subtract variable.header-size
    write-push self, At-number, data-size
    header-words <- decrement
    push-zeros self, header-words
  }
  copy-to self.stack-top, start
  copy-to self.stack-top-known?, 1/true
  break-if variable.size <= Largest-untouched-stack
  copy-to self.latest-large-variable, self.position
}

fn frame-offset self: (addr translator), id: int -> _: int {
  return self.variables[id].offset
}

fn push-zeros self: (addr translator), words: int {
  {
    break-if words <= Most-inline-words
    write-push self, At-number, words
    call-routine self, "__push-zeros", 0
    return
  }
  break-if words = 0
  write-push self, At-number, 0
  decrement words
  loop
}
