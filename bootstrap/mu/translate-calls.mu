# Calls and returns. Arguments are pushed last to first and removed by the caller. Results travel in
# the registers that the header names, and every other register keeps its value.

fn write-call self: (addr translator), label: int, argument-bytes: int {
  emit-opcode self, "e8/call "
  emit-name self, label
  emit self, "/disp32\n"
  add-to self.size, 4
  break-if argument-bytes = 0
  write-with-number self, "81 0/subop/add", Esp, 0, argument-bytes
}

# Calls one of the library's routines on the compiler's own account.
fn call-routine self: (addr translator), routine: (addr array byte), argument-bytes: int {
  var name: int <- name-for self, routine
  call-named-routine self, name, argument-bytes
}

fn call-named-routine self: (addr translator), name: int, argument-bytes: int {
  reach-name self, name, Side-library
  var label: int <- library-label self, name
  write-call self, label, argument-bytes
}

fn translate-call self: (addr translator), call: (addr statement) {
  var callee: (addr function) <- copy &self.program.functions[call.subject]
  {
    var system?: boolean <- system-call? &self.program, callee
    break-unless system?
    take-register self, Eax
  }
  claim-result-registers self, call, callee
  var bytes: int <- push-arguments self, call
  reach-callee self, call.subject
  var label: int <- function-label self, call.subject
  write-call self, label, bytes
  var collide?: boolean <- results-collide? self, call, callee
  {
    break-unless collide?
    push-results self, callee
  }
  receive-results self, call, callee, collide?
  repay-loans self
}

fn claim-result-registers self: (addr translator), call: (addr statement), callee: (addr function) {
  var receivers: int <- operand-registers self, call.outputs, call.inouts
  var result: int <- copy callee.results
  {
    break-if result = callee.end
    claim-result-register self, self.program.slots[result].register, receivers
    result <- increment
    loop
  }
}

fn claim-result-register self: (addr translator), register: int, receivers: int {
  var receives?: boolean <- has-register? receivers, register
  break-if receives?
  claim-register self, register
}

# Whether moving the results in order would overwrite one before it is moved.
fn results-collide? self: (addr translator), call: (addr statement), callee: (addr function) -> _: boolean {
  var written: int <- copy 0
  var result: int <- copy callee.results
  var id: int <- copy call.outputs
  {
    break-if id = call.inouts
    var source: int <- copy self.program.slots[result].register
    {
      var lost?: boolean <- has-register? written, source
      break-unless lost?
      return 1/true
    }
    var receiver: int <- operand-register self, &self.program.body.operands[id]
    result <- increment
    id <- increment
    loop-if receiver = source
    written <- with-register written, receiver
    loop
  }
  return 0/false
}

fn push-results self: (addr translator), callee: (addr function) {
  var result: int <- copy callee.end
  {
    result <- decrement
    write-push self, self.program.slots[result].register, 0
    loop-if result > callee.results
  }
}

fn receive-results self: (addr translator), call: (addr statement), callee: (addr function), pushed?: boolean {
  var result: int <- copy callee.results
  var id: int <- copy call.outputs
  {
    break-if id = call.inouts
    receive-result self, &self.program.body.operands[id], self.program.slots[result].register, pushed?
    result <- increment
    id <- increment
    loop
  }
}

fn receive-result self: (addr translator), output: (addr operand), register: int, pushed?: boolean {
  var home: int, offset: int <- locate self, output
  {
    break-if pushed?
    write-store self, home, offset, register
    return
  }
  {
    break-if home = At-frame
    write-pop self, home
    return
  }
  write-unary self, "8f 0/subop/pop", home, offset
}

# Pushes a statement's inouts, and returns how many bytes they take.
fn push-arguments self: (addr translator), statement: (addr statement) -> _: int {
  var total: int <- copy 0
  var id: int <- copy statement.end
  {
    break-if id = statement.inouts
    id <- decrement
    var words: int <- words-in self.program.body.operands[id].size
    push-argument self, &self.program.body.operands[id], words
    total <- add words
    loop
  }
  total <- shift-left 2
  return total
}

fn push-argument self: (addr translator), argument: (addr operand), words: int {
  {
    break-if words != 1
    push-word self, argument
    return
  }
  {
    break-if words <= Most-inline-words
    push-large-record self, argument, words
    return
  }
  var word: operand
  copy-object argument, &word
  copy-to word.size, 4
  add-to word.value, argument.size
  {
    break-if word.value = argument.value
    subtract-from word.value, 4
    push-word self, &word
    loop
  }
}

# Borrows nothing that would have to be pushed, since that would come between the arguments.
fn push-word self: (addr translator), word: (addr operand) {
  {
    break-if word.place != Place-literal
    write-push self, At-number, word.value
    return
  }
  {
    break-if word.place != Place-text
    emit-opcode self, "68/push"
    end-with-string self, word
    return
  }
  {
    break-if word.size = 1
    var far?: boolean <- doubly-indirect? self, word
    break-if far?
    var at: int, value: int <- locate self, word
    write-push self, at, value
    return
  }
  var register: int, idle?: boolean <- start-computed-push self
  load-operand self, register, word
  finish-computed-push self, register, idle?
}

# Returns a register to compute the word in, and whether it was idle. If none is, eax makes way.
fn start-computed-push self: (addr translator) -> _: int, _: boolean {
  var register: int <- find-idle-register self, General-registers
  {
    break-if register = Not-found
    var overwritten: int <- with-register self.overwritten, register
    copy-to self.overwritten, overwritten
    return register, 1/true
  }
  write-push self, Eax, 0
  write-push self, Eax, 0
  return Eax, 0/false
}

fn finish-computed-push self: (addr translator), register: int, idle?: boolean {
  {
    break-unless idle?
    write-push self, register, 0
    return
  }
  write-store self, At-stack, 4, Eax
  write-pop self, Eax
}

# Makes room for the record and copies it there, so that the code does not grow with its size.
fn push-large-record self: (addr translator), record: (addr operand), words: int {
  push-zeros self, words
  write-push self, At-number, record.size
  write-push self, Esp, 0
  write-with-number self, "81 0/subop/add", At-stack, 0, 4
  var register: int, idle?: boolean <- start-computed-push self
  copy-to self.spare, register
  var at: int, offset: int <- locate self, record
  copy-to self.spare, Not-found
  write-address self, register, at, offset
  finish-computed-push self, register, idle?
  call-routine self, "copy-bytes", 12
}

fn translate-return self: (addr translator), statement: (addr statement) {
  var function: (addr function) <- copy &self.program.functions[self.function]
  var collide?: boolean <- values-collide? self, statement, function.results
  {
    break-unless collide?
    push-arguments self, statement
  }
  var result: int <- copy function.results
  var id: int <- copy statement.inouts
  {
    break-if id = statement.end
    var register: int <- copy self.program.slots[result].register
    var value: (addr operand) <- copy &self.program.body.operands[id]
    result <- increment
    id <- increment
    {
      break-unless collide?
      write-pop self, register
    }
    loop-if collide?
    load-operand self, register, value
    loop
  }
  leave-function self
  copy-to self.reachable?, 0/false
}

# Whether loading the outputs in order would overwrite something that a later value needs.
fn values-collide? self: (addr translator), statement: (addr statement), first-result: int -> _: boolean {
  var collide?: boolean <- copy 0/false
  var written: int <- copy 0
  var result: int <- copy first-result
  var id: int <- copy statement.inouts
  each-value: {
    break-if id = statement.end
    var output: int <- copy self.program.slots[result].register
    var value: (addr operand) <- copy &self.program.body.operands[id]
    result <- increment
    id <- increment
    var source: int <- operand-register self, value
    var lost?: boolean <- has-register? written, source
    collide? <- or lost?
    {
      break-if output < Xmm0
      var needs-register?: boolean <- doubly-indirect? self, value
      collide? <- or needs-register?
    }
    {
      break-if source != output
      loop-if value.place = Place-register, each-value
    }
    written <- with-register written, output
    loop
  }
  return collide?
}
