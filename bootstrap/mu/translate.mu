# The direct translation: a checked function in, SubX text out, about one instruction for each statement.
#
# The Rust compiler writes the same text byte for byte, so a change here needs its twin there.

fn start-translator self: (addr translator) {
  var program: (addr program) <- get self, program
  start-program program
  var variables: (addr handle array variable-plan) <- get self, variables
  populate variables, 1
  var blocks: (addr handle array block-plan) <- get self, blocks
  populate blocks, 1
  var registers: (addr handle array register-plan) <- get self, registers
  populate registers, Register-count
  var gaps: (addr handle array gap) <- get self, gaps
  populate gaps, 1
  var failures: (addr handle array failure) <- get self, failures
  populate failures, 1
  var parts: (addr handle array library-part) <- address self.linker.parts
  populate parts, 1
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
  var storage: byte-buffer
  var kept: (addr byte-buffer) <- address storage
  var text: (addr byte-buffer) <- get self, text
  var other: (addr byte-buffer) <- get self, other-text
  copy-object text, kept
  copy-object other, text
  copy-object kept, other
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
  var functions: (addr array function) <- lookup self.program.functions
  var function: (addr function) <- index functions, id
  var slots: (addr array slot) <- lookup self.program.slots
  var registers: int <- copy 0
  var next: int <- copy function.results
  {
    break-if next = function.end
    var result: (addr slot) <- index slots, next
    registers <- with-register registers, result.register
    next <- increment
    loop
  }
  return registers
}

fn draft-body self: (addr translator) {
  var statements: (addr array statement) <- lookup self.program.body.statements
  var declared: int <- copy 0
  var position: int <- copy 0
  {
    copy-to self.position, position
    var statement: (addr statement) <- index statements, position
    {
      break-if statement.action = Action-open
      break-if statement.action = Action-close
      break-if statement.text.start = statement.text.end
      mark-statement self, statement
    }
    var first: int <- copy declared
    {
      var new?: boolean <- declared-here? self, declared
      break-if new? = 0/false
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
    var variables: (addr array variable) <- lookup self.program.body.variables
    var variable: (addr variable) <- index variables, id
    break-if variable.declared-at != self.position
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
  var functions: (addr array function) <- lookup self.program.functions
  var function: (addr function) <- index functions, self.function
  mark-file self, function.file
  var statements: (addr array statement) <- lookup self.program.body.statements
  var header: (addr statement) <- index statements, 0
  mark-statement self, header
  mark-outputs self, function.results, function.end
}

fn write-constants self: (addr translator) {
  var constants: (addr int-vector) <- get self, constants
  break-if constants.count = 0
  emit self, "== data\n"
  var number: int <- copy 0
  {
    emit-local-label self, "float.", number
    emit self, ":\n "
    var bits: int <- int-at constants, number
    end-with-immediate self, bits, 0/long
    number <- increment
    loop-if number < constants.count
  }
  emit self, "== code\n"
  copy-to constants.count, 0
}
