# The direct translation: a checked function in, SubX text out, about one instruction for each statement.
#
# The Rust compiler writes the same text byte for byte, so a change here needs its twin there.

fn start-translator self: (addr translator) {
  start-program &self.program
  populate &self.variables, 1
  populate &self.blocks, 1
  populate &self.registers, Register-count
  populate &self.gaps, 1
  populate &self.failures, 1
  populate &self.linker.parts, 1
  copy-to self.spare, Not-found
}

# Appends the SubX of the function that has just been checked.
fn translate-function self: (addr translator), id: int {
  plan-function self, id
  exchange-texts self
  copy-to self.text.size, 0
  draft-body self
  # The prologue saves what the body turned out to overwrite, so it is written after it.
  exchange-texts self
  write-header self
  write-prologue self
  fill-gaps self
  write-constants self
}

fn exchange-texts self: (addr translator) {
  var byte-buffer: byte-buffer
  copy-object &self.text, &byte-buffer
  copy-object &self.other-text, &self.text
  copy-object &byte-buffer, &self.other-text
}

fn plan-function self: (addr translator), id: int {
  copy-to self.function, id
  var label: int <- function-label self, id
  copy-to self.label, label
  var outputs: int <- output-registers self, id
  copy-to self.outputs, outputs
  analyze-liveness self
  allocate-registers self
  lay-out-frame self
  or-with self.overwritten, outputs
  copy-to self.size, 0
  copy-to self.skips, 0
  copy-to self.reachable?, 1/true
  copy-to self.hiders.count, 0
  copy-to self.marked-variables, 0
  copy-to self.stack-top, self.fixed-size
  negate self.stack-top
  copy-to self.stack-top-known?, 0/false
  copy-to self.latest-large-variable, 0
}

fn output-registers self: (addr translator), id: int -> _: int {
  var function: (addr function) <- copy &self.program.functions[id]
  var registers: int <- copy 0
  var next: int <- copy function.results
  {
    break-if next = function.end
    registers <- with-register registers, self.program.slots[next].register
    next <- increment
    loop
  }
  return registers
}

fn draft-body self: (addr translator) {
  var declared: int <- copy 0
  var position: int <- copy 0
  {
    copy-to self.position, position
    var statement: (addr statement) <- copy &self.program.body.statements[position]
    {
      break-if statement.action = Action-open
      break-if statement.action = Action-close
      break-if statement.text.start = statement.text.end
      mark-statement self, statement
    }
    var first: int <- copy declared
    {
      var new?: boolean <- declared-here? self, declared
      break-unless new?
      save-hidden self, declared
      declared <- increment
      loop
    }
    translate-statement self, statement
    {
      break-if first = declared
      enter-scope-of self, first
      first <- increment
      loop
    }
    position <- increment
    loop-if position < self.program.body.statement-count
  }
  write-failures self
}

# Whether there is such a variable, and the current statement declares it.
fn declared-here? self: (addr translator), id: int -> _: boolean {
  {
    break-if id = self.program.body.variable-count
    break-if self.program.body.variables[id].declared-at != self.position
    return 1/true
  }
  return 0/false
}

fn translate-statement self: (addr translator), statement: (addr statement) {
  var action: int <- copy statement.action
  {
    break-if action != Action-primitive
    translate-primitive self, statement
    return
  }
  {
    break-if action != Action-open
    translate-open self, statement.subject
    return
  }
  {
    break-if action != Action-close
    translate-close self, statement
    return
  }
  {
    break-if action != Action-declare
    push-variable self, statement.subject
    return
  }
  {
    break-if action != Action-call
    translate-call self, statement
    return
  }
  {
    break-if action != Action-return
    translate-return self, statement
    return
  }
  translate-branch self, statement
}

fn write-header self: (addr translator) {
  end-line self
  emit-name self, self.label
  emit self, ":\n"
  indent self
  var function: (addr function) <- copy &self.program.functions[self.function]
  mark-file self, function.file
  mark-statement self, &self.program.body.statements[0]
  mark-outputs self, function.results, function.end
}

fn write-constants self: (addr translator) {
  break-if self.constants.count = 0
  emit self, "== data\n"
  var number: int <- copy 0
  {
    emit-local-label self, "float.", number
    emit self, ":\n "
    end-with-immediate self, self.constants.items[number], 0/long
    number <- increment
    loop-if number < self.constants.count
  }
  emit self, "== code\n"
  copy-to self.constants.count, 0
}
