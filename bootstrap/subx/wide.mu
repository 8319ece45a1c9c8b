# Arithmetic on numbers from -0xffffffff to 0xffffffff. What can leave that range returns whether it stayed inside.

fn set-wide self: (addr wide), low: int, high: int {
  copy-to self.low, low
  copy-to self.high, high
  copy-to self.weight, 0
}

fn wide-valid? self: (addr wide) -> _: boolean {
  {
    break-if self.high = 0
    {
      break-if self.high != -1
      break-if self.low = 0
      return 1/true
    }
    return 0/false
  }
  return 1/true
}

fn negate-wide self: (addr wide) {
  negate self.weight
  break-if self.low = 0
  negate self.low
  not self.high
}

fn add-wide self: (addr wide), other: (addr wide) -> _: boolean {
  var low: int <- copy other.low
  add-to self.low, low
  add-to self.high, other.high
  {
    break-if self.low u>= low
    increment self.high  # the carry
  }
  add-to self.weight, other.weight
  var valid?: boolean <- wide-valid? self
  return valid?
}

# Doubles and adds, from the factor's highest bit down. No step is larger than the result.
fn multiply-wide-by self: (addr wide), factor: (addr wide) -> _: boolean {
  {
    break-if factor.high = 0
    negate-wide factor
    negate-wide self
  }
  var wide: wide
  copy-object self, &wide
  set-wide self, 0, 0
  var bits: int <- copy factor.low
  var count: int <- copy 32
  overflow: {
    var valid?: boolean <- add-wide self, self
    break-unless valid?
    {
      break-if bits >= 0
      valid? <- add-wide self, &wide
      break-unless valid?, overflow
    }
    bits <- shift-left 1
    count <- decrement
    loop-if count > 0
    return 1/true
  }
  return 0/false
}

fn shift-wide-left self: (addr wide), count: int -> _: boolean {
  {
    break-if count = 0
    decrement count
    var valid?: boolean <- add-wide self, self
    loop-if valid?
    return 0/false
  }
  return 1/true
}

fn shift-wide-right self: (addr wide), count: int {
  break-if count = 0
  decrement count
  var sign: int <- copy self.high
  sign <- shift-left 31
  shift-right self.low, 1
  or-with self.low, sign
  loop
}

fn mask-wide self: (addr wide), mask: (addr wide) -> _: boolean {
  and-with self.low, mask.low
  and-with self.high, mask.high
  var valid?: boolean <- wide-valid? self
  return valid?
}

# Whether it lies from `largest-negative`, as a magnitude, to `largest-positive`.
fn wide-within? self: (addr wide), largest-negative: int, largest-positive: int -> _: boolean {
  var magnitude: int <- copy self.low
  var largest: int <- copy largest-positive
  {
    break-if self.high = 0
    magnitude <- negate
    largest <- copy largest-negative
  }
  {
    break-if magnitude u<= largest
    return 0/false
  }
  return 1/true
}
