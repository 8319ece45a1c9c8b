# `break` and `loop`: bare, on the flags, or with a test of their own.

# `condition` is Not-found for a branch that is always taken.
fn check-branch self: (addr program), action: int, condition: int {
  var label: int <- copy 1
  {
    break-if condition >= Not-found
    var chosen: int <- copy Not-found
    chosen, label <- check-test self
    {
      break-if condition != Own-test-negated
      break-if self.refused?
      chosen <- opposite-condition self, chosen
    }
    copy-to condition, chosen
  }
  var target: int <- branch-target self, label
  break-if self.refused?
  {
    break-if condition = Not-found
    break-if self.primitives.conditions[condition].test != Test-signed
    avoid-hazard self, &self.floats
  }
  var open: (addr open-block) <- copy &self.open-blocks[target]
  {
    break-if action != Action-break
    merge-hazards &open.floats.at-end, &self.floats
    merge-hazards &open.carry.at-end, &self.carry
    break-if target != 0
    break-if self.functions[self.function].results = self.functions[self.function].end
    refuse-word self, 0, "this would leave the function without a value for its outputs"
  }
  {
    break-if action != Action-loop
    repeat-with-hazard self, &self.floats, &open.floats
    repeat-with-hazard self, &self.carry, &open.carry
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

# `break-if done?` or `break-if a < b`: adds the compare. Returns the condition that suits its operands, and the
# position of the word after them.
fn check-test self: (addr program) -> _: int, _: int {
  read-inout self, 1
  {
    break-if self.word-count < 4
    read-inout self, 3
    var condition: int <- check-comparison self
    return condition, 4
  }
  {
    break-if self.operands[0].type = Boolean-type
    var type: int <- copy self.operands[0].type
    break-if self.types[type].number?
    refuse-word self, 1, "a boolean is needed here"
  }
  add-operand self
  describe-number &self.operands[1], 0
  compare-inouts self
  return Condition-unequal, 2
}

fn check-comparison self: (addr program) -> _: int {
  var left: (addr operand) <- copy &self.operands[0]
  var start: int, end: int <- word-range self, 2
  var left-number?: boolean <- copy self.types[left.type].number?
  var type: int <- copy self.operands[1].type
  var right-number?: boolean <- copy self.types[type].number?
  {
    break-if left-number? <= right-number?
    copy-object left, &self.operands[2]
    copy-object &self.operands[1], left
    copy-object &self.operands[2], &self.operands[1]
  }
  var test: int <- order-of-type self, left.type
  {
    break-if self.sources.text.bytes[start] != 'u'
    break-if test = Test-float
    start <- increment
    test <- copy Test-unsigned
    break-if self.sources.text.bytes[start] = '<'
    break-if self.sources.text.bytes[start] = '>'
    start <- decrement
  }
  var relation: int <- name-of-range self, start, end
  var condition: int <- find-condition self, relation, test
  {
    break-if condition != Not-found
    refuse-word self, 0, "a comparison is two operands around `=`, `!=`, `<`, `>`, `<=` or `>=`"
  }
  compare-inouts self
  {
    # The rows of `<` and `>` are neighbours, as are those of `<=` and `>=`.
    break-if left-number? <= right-number?
    break-if condition <= Condition-unequal
    condition <- xor 1
  }
  return condition
}

fn compare-inouts self: (addr program) {
  break-if self.refused?
  {
    break-if self.operands[0].place != Place-literal
    break-if self.operands[0].float?
    move-to-variable self, &self.operands[0]
  }
  var form: int <- fact self, Name-compare, Fact-form
  form <- fitting-form self, form
  {
    break-if form = Not-found
    apply-form self, form
    return
  }
  refuse-word self, 0, "the operands' types cannot be compared"
}

fn opposite-condition self: (addr program), id: int -> _: int {
  var code: int <- copy self.primitives.conditions[id].code
  code <- xor 1
  var opposite: int <- copy -1
  {
    opposite <- increment
    loop-if self.primitives.conditions[opposite].code != code
  }
  return opposite
}

fn order-of-type self: (addr program), type: int -> _: int {
  {
    break-if type != Float-type
    return Test-float
  }
  {
    break-if self.types[type].kind != Kind-scalar
    return Test-signed
  }
  return Test-unsigned
}

# The condition that holds for a relation under one order, or Not-found. Equality is the same under all.
fn find-condition self: (addr program), relation: int, test: int -> _: int {
  var id: int <- copy -1
  rows: {
    id <- increment
    break-if id = self.primitives.condition-count
    loop-if self.primitives.conditions[id].relation != relation
    {
      break-if self.primitives.conditions[id].test = Test-equal
      loop-if self.primitives.conditions[id].test != test, rows
    }
    return id
  }
  return Not-found
}
