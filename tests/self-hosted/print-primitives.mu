# Prints the self-hosted compiler's primitives and conditions, a row a line, for tests/e2e/self_hosted_mu.rs
# to compare with the Rust ones. Each column is a name, or a value from bootstrap/mu/primitive-types.mu.

fn main -> _: int {
  var storage: program
  var self: (addr program) <- address storage
  start-program self
  var text-storage: byte-buffer
  var out: (addr byte-buffer) <- address text-storage
  var forms: (addr array form) <- lookup self.primitives.forms
  var id: int <- copy 0
  {
    var form: (addr form) <- index forms, id
    put-form-row out, self, form
    id <- increment
    loop-if id < self.primitives.form-count
  }
  var conditions: (addr array condition) <- lookup self.primitives.conditions
  id <- copy 0
  {
    var condition: (addr condition) <- index conditions, id
    put-name-column out, self, condition.name
    put-value-column out, condition.test
    put-value-column out, condition.code
    put-string out, "\n"
    id <- increment
    loop-if id < self.primitives.condition-count
  }
  drain-to-standard-output out
  return 0
}

fn put-form-row out: (addr byte-buffer), self: (addr program), form: (addr form) {
  put-name-column out, self, form.name
  var output: int <- copy form.updates?
  output <- or form.output
  put-operand-columns out, output, form.output-field
  put-operand-columns out, form.first-shape, form.first-field
  put-operand-columns out, form.second-shape, form.second-field
  put-name-column out, self, form.instruction
  put-name-column out, self, form.short-opcode
  put-value-column out, form.flags
  var added: int <- copy form.added?
  put-value-column out, added
  put-string out, "\n"
}

fn put-operand-columns out: (addr byte-buffer), kind: int, field: int {
  break-if kind = None
  put-value-column out, kind
  put-value-column out, field
}

fn put-name-column out: (addr byte-buffer), self: (addr program), name: int {
  {
    break-if name = Not-found
    var names: (addr name-table) <- get self, names
    put-name out, names, name
  }
  put-string out, "|"
}

fn put-value-column out: (addr byte-buffer), value: int {
  put-decimal out, value
  put-string out, "|"
}
