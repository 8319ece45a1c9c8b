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
  var test: int <- relation-test self, relation
  {
    break-if self.word-count < 4
    break-if test > Test-signed
    read-inout self, 1
    read-inout self, 3
    break-if self.refused? != 0/false
    var operands: (addr array operand) <- lookup self.body.operands
    var left: (addr operand) <- index operands, self.inouts
    var first-form: int <- fact self, Name-compare, Fact-form
    var form: int <- fitting-form self, first-form
    break-if form = Not-found
    apply-form self, form
    var condition: int <- condition-for self, relation, test, left.type
    return condition
  }
  refuse-word self, 0, "a comparison is two operands of one kind around `=`, `!=`, `<`, `>`, `<=` or `>=`"
  return Not-found
}

# The test of the condition with this name, or one that no relation has.
fn relation-test self: (addr program), name: int -> _: int {
  {
    var action: int <- fact self, name, Fact-action
    break-if action != Not-found
    var id: int <- fact self, name, Fact-condition
    break-if id = Not-found
    var conditions: (addr array condition) <- lookup self.primitives.conditions
    var condition: (addr condition) <- index conditions, id
    return condition.test
  }
  return Test-overflow
}

# The table lists the four orders as signed, then as unsigned, then for floats.
const Orders-per-test 4

fn condition-for self: (addr program), relation: int, test: int, type: int -> _: int {
  var id: int <- fact self, relation, Fact-condition
  {
    break-if test = Test-equal
    {
      break-if type != Float-type
      id <- add Orders-per-test
      id <- add Orders-per-test
    }
    break-if type <= Zero-type
    id <- add Orders-per-test
  }
  return id
}
