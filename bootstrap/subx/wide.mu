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
  var high: int <- copy other.high
  add-to self.low, low
  add-to self.high, high
  {
    compare self.low, low
    break-if-addr>=
    increment self.high  # the carry
  }
  var weight: int <- copy other.weight
  add-to self.weight, weight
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
  var storage: wide
  var once: (addr wide) <- address storage
  copy-object self, once
  set-wide self, 0, 0
  var bits: int <- copy factor.low
  var count: int <- copy 32
  overflow: {
    var valid?: boolean <- add-wide self, self
    break-if valid? = 0/false
    {
      break-if bits >= 0
      valid? <- add-wide self, once
      break-if valid? = 0/false, overflow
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
    loop-if valid? != 0/false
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
  var low: int <- copy mask.low
  var high: int <- copy mask.high
  and-with self.low, low
  and-with self.high, high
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
    compare magnitude, largest
    break-if-addr<=
    return 0/false
  }
  return 1/true
}
