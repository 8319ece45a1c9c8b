# Follows, along every path to a branch, whether the flags come from a compare of floats.
#
# Paths that go forward are merged as the lines are read. A `loop` goes back to lines already checked, so
# each block remembers the first signed branch that relies on the flags it began with.

# As an integer instruction leaves them. Where no path leads, nothing is wrong with them either.
fn reset-flags self: (addr program) {
  copy-to self.flags.floats-compared?, 0/false
  copy-to self.flags.unchanged-since, Changed-in-block
}

# `place` is that of the statement's first inout.
fn change-flags self: (addr program), effect: int, place: int {
  break-if effect = Flags-kept
  break-if self.dead-code.depth != 0
  {
    break-if effect != Flags-undefined-through-addr
    break-if place = Place-indirect
    return
  }
  reset-flags self
  break-if effect != Flags-set-by-floats
  copy-to self.flags.floats-compared?, 1/true
}

fn merge-flags into: (addr flag-state), other: (addr flag-state) {
  or-with into.floats-compared?, other.floats-compared?
  break-if into.unchanged-since <= other.unchanged-since
  copy-to into.unchanged-since, other.unchanged-since
}

# `depth` does not count the block, here and when it is left.
fn enter-with-flags self: (addr program), open: (addr open-block) {
  copy-to open.flags-at-end.floats-compared?, 0/false
  copy-to open.flags-at-end.unchanged-since, Changed-in-block
  copy-to open.early-signed-branch, Not-found
  break-if self.flags.unchanged-since <= self.depth
  copy-to self.flags.unchanged-since, self.depth
}

fn leave-with-flags self: (addr program), open: (addr open-block) {
  var flags: (addr flag-state) <- get self, flags
  var at-end: (addr flag-state) <- get open, flags-at-end
  merge-flags flags, at-end
  break-if flags.unchanged-since < self.depth
  copy-to flags.unchanged-since, Changed-in-block
}

# A `break` to the end of the block.
fn skip-with-flags self: (addr program), open: (addr open-block) {
  var flags: (addr flag-state) <- get self, flags
  var at-end: (addr flag-state) <- get open, flags-at-end
  merge-flags at-end, flags
}

# A `loop` to the start of the block.
fn repeat-with-flags self: (addr program), open: (addr open-block) {
  break-if self.flags.floats-compared? = 0/false
  break-if open.early-signed-branch = Not-found
  # A refused statement may have been meant to set the flags.
  break-if self.failed? != 0/false
  refuse-signed-branch self, open.early-signed-branch
}

# `id` is the condition of the current line's branch, or Not-found.
fn check-flags self: (addr program), id: int {
  break-if id = Not-found
  var conditions: (addr array condition) <- lookup self.primitives.conditions
  var condition: (addr condition) <- index conditions, id
  break-if condition.test != Test-signed
  {
    break-if self.flags.floats-compared? = 0/false
    refuse-signed-branch self, self.text.start
  }
  var open-blocks: (addr array open-block) <- lookup self.open-blocks
  var position: int <- copy self.depth
  {
    position <- decrement
    break-if position < self.flags.unchanged-since
    var open: (addr open-block) <- index open-blocks, position
    # A block that knows of a branch has told those around it.
    break-if open.early-signed-branch != Not-found
    copy-to open.early-signed-branch, self.text.start
    loop
  }
}

fn refuse-signed-branch self: (addr program), position: int {
  refuse self, position, position, "a signed branch cannot test a compare of floats"
}
