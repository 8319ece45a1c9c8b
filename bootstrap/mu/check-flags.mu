# Follows two hazards along every path: flags from a compare of floats, which no signed branch may test, and an
# undefined carry, which no arithmetic may take in.
#
# Paths that go forward are merged as the lines are read. A `loop` goes back to lines already checked, so
# each block remembers the first statement that relies on the flags it began with.

const Hazard-messages: (array addr array byte) {
  "a signed branch cannot test a compare of floats"
  "the carry may be undefined here"
}

# As an integer instruction leaves them. Where no path leads, nothing is wrong with them either.
fn reset-flags self: (addr program) {
  set-hazard &self.floats, 0/false
  set-hazard &self.carry, 0/false
}

fn set-hazard hazard: (addr hazard), holds?: boolean {
  copy-to hazard.holds?, holds?
  copy-to hazard.unchanged-since, Changed-in-block
}

# `inout` is the object of `get`, and the count of a shift.
fn change-flags self: (addr program), effect: int, inout: (addr operand) {
  break-if effect = Flags-kept
  break-if self.dead-code.depth != 0
  {
    break-if effect != Flags-undefined-through-addr
    break-if inout.place = Place-indirect
    return
  }
  set-hazard &self.floats, 0/false
  break-if effect = Flags-set-but-carry
  {
    break-if effect != Flags-set-by-count
    {
      break-if inout.place != Place-literal
      var count: int <- copy inout.value
      count <- and 0x1f
      break-if count = 0
      reset-flags self
    }
    return
  }
  set-hazard &self.carry, 0/false
  break-if effect = Flags-set
  {
    break-if effect != Flags-set-by-floats
    copy-to self.floats.holds?, 1/true
    return
  }
  copy-to self.carry.holds?, 1/true
}

fn merge-hazards into: (addr hazard), other: (addr hazard) {
  or-with into.holds?, other.holds?
  break-if into.unchanged-since <= other.unchanged-since
  copy-to into.unchanged-since, other.unchanged-since
}

# `depth` does not count the block, here and when it is left.
fn enter-with-hazard self: (addr program), hazard: (addr hazard), block: (addr block-hazard) {
  set-hazard &block.at-end, 0/false
  copy-to block.early-use, Not-found
  break-if hazard.unchanged-since <= self.depth
  copy-to hazard.unchanged-since, self.depth
}

fn leave-with-hazard self: (addr program), hazard: (addr hazard), block: (addr block-hazard) {
  merge-hazards hazard, &block.at-end
  break-if hazard.unchanged-since < self.depth
  copy-to hazard.unchanged-since, Changed-in-block
}

# A `loop` to the start of the block.
fn repeat-with-hazard self: (addr program), hazard: (addr hazard), block: (addr block-hazard) {
  break-unless hazard.holds?
  break-if block.early-use = Not-found
  # A refused statement may have been meant to set the flags.
  break-if self.failed?
  refuse self, block.early-use, block.early-use, Hazard-messages[hazard.kind]
}

# The current line must not meet this hazard.
fn avoid-hazard self: (addr program), hazard: (addr hazard) {
  {
    break-unless hazard.holds?
    refuse self, self.text.start, self.text.start, Hazard-messages[hazard.kind]
  }
  var position: int <- copy self.depth
  {
    position <- decrement
    break-if position < hazard.unchanged-since
    var block: (addr block-hazard) <- copy &self.open-blocks[position].floats
    {
      break-if hazard.kind != Hazard-carry
      block <- copy &self.open-blocks[position].carry
    }
    # A block that knows of a use has told those around it.
    break-if block.early-use != Not-found
    copy-to block.early-use, self.text.start
    loop
  }
}
