# Opening and closing blocks, and leaving out the code that follows an unconditional jump.

# `label: {`
fn open-named-block self: (addr program) {
  var start: int, colon: int <- word-range self, 0
  colon <- decrement
  var label: int <- name-of-range self, start, colon
  {
    var valid?: boolean <- declarable? label
    var colon?: boolean <- ends-with-colon? self, 0
    valid? <- and colon?
    break-if valid?
    refuse-word self, 0, "only a name and a colon can come before a brace"
    return
  }
  var position: int <- copy self.depth
  open-block self
  declare-in-scope self, label, Fact-label, position
}

# `{`
fn open-block self: (addr program) {
  {
    break-if self.depth <= Deepest-nesting
    refuse-word self, 0, "blocks nest more than 4096 deep"
  }
  var id: int <- add-block self
  add-statement self, Action-open, id, 0, Not-found
  var room: int <- length self.open-blocks
  grow-if-full &self.open-blocks, room, self.depth
  copy-to self.open-blocks[self.depth].id, id
  copy-to self.open-blocks[self.depth].history-mark, self.history.count
  enter-with-hazard self, &self.floats, &self.open-blocks[self.depth].floats
  enter-with-hazard self, &self.carry, &self.open-blocks[self.depth].carry
  increment self.depth
}

fn add-block self: (addr program) -> _: int {
  var id: int <- copy self.body.block-count
  var room: int <- length self.body.blocks
  grow-if-full &self.body.blocks, room, id
  increment self.body.block-count
  var parent: int <- innermost-block self
  copy-to self.body.blocks[id].parent, parent
  copy-to self.body.blocks[id].open, self.body.statement-count
  return id
}

# Before any is open, this is the function's own.
fn innermost-block self: (addr program) -> _: int {
  var position: int <- copy self.depth
  {
    break-if position = 0
    position <- decrement
    return self.open-blocks[position].id
  }
  return 0
}

# `}`
fn close-block self: (addr program) {
  {
    break-if self.dead-code.depth != self.depth
    drop-dead-code self
  }
  decrement self.depth
  var open: (addr open-block) <- copy &self.open-blocks[self.depth]
  forget-since self, open.history-mark
  leave-with-hazard self, &self.floats, &open.floats
  leave-with-hazard self, &self.carry, &open.carry
  copy-to self.body.blocks[open.id].close, self.body.statement-count
  add-statement self, Action-close, open.id, 0, Not-found
}

# Nothing runs from here to the end of the block. It is checked like any other code, and then dropped.
fn begin-dead-code self: (addr program) {
  reset-flags self
  var dead: (addr dead-code) <- copy &self.dead-code
  break-if dead.depth != 0
  copy-to dead.depth, self.depth
  copy-to dead.variable-count, self.body.variable-count
  copy-to dead.block-count, self.body.block-count
  copy-to dead.statement-count, self.body.statement-count
  copy-to dead.operand-count, self.body.operand-count
  copy-to dead.strings-size, self.body.strings.size
}

fn drop-dead-code self: (addr program) {
  var dead: (addr dead-code) <- copy &self.dead-code
  copy-to dead.depth, 0
  copy-to self.body.variable-count, dead.variable-count
  copy-to self.body.block-count, dead.block-count
  copy-to self.body.statement-count, dead.statement-count
  copy-to self.body.operand-count, dead.operand-count
  copy-to self.body.strings.size, dead.strings-size
  start-statement self
}
