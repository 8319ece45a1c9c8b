# `break` and `loop`: bare, on the flags, or with a comparison of their own.

# `condition` is Not-found for a branch that is always taken.
fn check-branch self: (addr program), action: int, condition: int {
  var label: int <- copy 1
  {
    break-if condition != Own-comparison
    var chosen: int <- check-comparison self
    copy-to condition, chosen
    label <- copy 4
  }
  var target: int <- branch-target self, label
  break-if self.refused? != 0/false
  check-flags self, condition
  var open-blocks: (addr array open-block) <- lookup self.open-blocks
  var open: (addr open-block) <- index open-blocks, target
  {
    break-if action != Action-break
    skip-with-flags self, open
    break-if target != 0
    var functions: (addr array function) <- lookup self.functions
    var function: (addr function) <- index functions, self.function
    break-if function.results = function.end
    refuse-word self, 0, "this would leave the function without a value for its outputs"
  }
  {
    break-if action != Action-loop
    repeat-with-flags self, open
    break-if target != 0
    copy-to self.lifetimes.function-restarts?, 1/true
  }
  add-statement self, action, open.id, 0, condition
  break-if condition != Not-found
  begin-dead-code self
}

# The position among the open blocks of the one that the word names, or of the innermost if the line ends there.
fn branch-target self: (addr program), word: int -> _: int {
  var label: int <- word-name self, word
  var target: int <- copy self.depth
  target <- decrement
  {
    break-if label = End-of-line
    target <- fact self, label, Fact-label
    increment word
    {
      break-if word = self.word-count
      refuse-word self, word, "this does not belong here"
    }
    break-if target != Not-found
    refuse-word self, word, "no block around this statement has this name"
  }
  return target
}

# `break-if a < b`: adds the compare, and returns the condition that suits its operands.
fn check-comparison self: (addr program) -> _: int {
  var relation: int <- word-name self, 2
  {
    break-if self.word-count < 4
    var condition: int <- find-condition self, relation, Test-signed
    break-if condition = Not-found
    read-inout self, 1
    read-inout self, 3
    break-if self.refused? != 0/false
    var operands: (addr array operand) <- lookup self.body.operands
    var left: (addr operand) <- index operands, self.inouts
    var first-form: int <- fact self, Name-compare, Fact-form
    var form: int <- fitting-form self, first-form
    break-if form = Not-found
    apply-form self, form
    var test: int <- order-of-type self, left.type
    condition <- find-condition self, relation, test
    return condition
  }
  refuse-word self, 0, "a comparison is two operands of one kind around `=`, `!=`, `<`, `>`, `<=` or `>=`"
  return Not-found
}

fn order-of-type self: (addr program), type: int -> _: int {
  {
    break-if type != Float-type
    return Test-float
  }
  {
    var scalar?: boolean <- scalar-type? self, type
    break-if scalar? = 0/false
    return Test-signed
  }
  return Test-unsigned
}

# The condition that holds for a relation under one order, or Not-found. Equality is the same under all.
fn find-condition self: (addr program), relation: int, test: int -> _: int {
  var conditions: (addr array condition) <- lookup self.primitives.conditions
  var id: int <- copy -1
  rows: {
    id <- increment
    break-if id = self.primitives.condition-count
    var condition: (addr condition) <- index conditions, id
    loop-if condition.relation != relation
    {
      break-if condition.test = Test-equal
      loop-if condition.test != test, rows
    }
    return id
  }
  return Not-found
}
