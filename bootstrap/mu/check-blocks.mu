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
    break-if valid? != 0/false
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
  var open-blocks: (addr array open-block) <- lookup self.open-blocks
  {
    var room: int <- length open-blocks
    break-if self.depth < room
    var storage: (addr handle array open-block) <- get self, open-blocks
    grow-array storage
    open-blocks <- lookup *storage
  }
  var open: (addr open-block) <- index open-blocks, self.depth
  copy-to open.id, id
  copy-to open.history-mark, self.history.count
  enter-with-flags self, open
  increment self.depth
}

fn add-block self: (addr program) -> _: int {
  var id: int <- copy self.body.block-count
  var blocks: (addr array block) <- lookup self.body.blocks
  {
    var room: int <- length blocks
    break-if id < room
    var storage: (addr handle array block) <- address self.body.blocks
    grow-array storage
    blocks <- lookup *storage
  }
  increment self.body.block-count
  var block: (addr block) <- index blocks, id
  var parent: int <- innermost-block self
  copy-to block.parent, parent
  copy-to block.open, self.body.statement-count
  return id
}

# Before any is open, this is the function's own.
fn innermost-block self: (addr program) -> _: int {
  var position: int <- copy self.depth
  {
    break-if position = 0
    position <- decrement
    var open-blocks: (addr array open-block) <- lookup self.open-blocks
    var open: (addr open-block) <- index open-blocks, position
    return open.id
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
  var open-blocks: (addr array open-block) <- lookup self.open-blocks
  var open: (addr open-block) <- index open-blocks, self.depth
  forget-since self, open.history-mark
  leave-with-flags self, open
  var blocks: (addr array block) <- lookup self.body.blocks
  var block: (addr block) <- index blocks, open.id
  copy-to block.close, self.body.statement-count
  add-statement self, Action-close, open.id, 0, Not-found
}

# Nothing runs from here to the end of the block. It is checked like any other code, and then dropped.
fn begin-dead-code self: (addr program) {
  reset-flags self
  var dead: (addr dead-code) <- get self, dead-code
  break-if dead.depth != 0
  var body: (addr function-body) <- get self, body
  copy-to dead.depth, self.depth
  copy-to dead.variable-count, body.variable-count
  copy-to dead.block-count, body.block-count
  copy-to dead.statement-count, body.statement-count
  copy-to dead.operand-count, body.operand-count
  copy-to dead.strings-size, body.strings.size
}

fn drop-dead-code self: (addr program) {
  var dead: (addr dead-code) <- get self, dead-code
  var body: (addr function-body) <- get self, body
  copy-to dead.depth, 0
  copy-to body.variable-count, dead.variable-count
  copy-to body.block-count, dead.block-count
  copy-to body.statement-count, dead.statement-count
  copy-to body.operand-count, dead.operand-count
  copy-to body.strings.size, dead.strings-size
  start-statement self
}
