# Sets of registers, as one bit for each.

# Adding Not-found changes nothing.
fn with-register registers: int, register: int -> _: int {
  var bit: int <- copy 0
  {
    break-if register < 0
    bit <- copy 1
    bit <- shift-left register
  }
  bit <- or registers
  return bit
}

# No set has Not-found, nor any location other than a register.
fn has-register? registers: int, register: int -> _: boolean {
  {
    break-if register u>= Register-count
    var bit: boolean <- copy registers
    bit <- shift-right register
    bit <- and 1
    return bit
  }
  return 0/false
}

fn without-registers registers: int, unwanted: int -> _: int {
  var rest: int <- copy unwanted
  rest <- not
  rest <- and registers
  return rest
}

# The member with the lowest number, or Not-found, and the set of the others.
fn split-registers registers: int -> _: int, _: int {
  {
    break-if registers != 0
    return Not-found, 0
  }
  var lowest: int <- trailing-zeros registers
  var rest: int <- copy registers
  rest <- decrement
  rest <- and registers
  return lowest, rest
}

fn count-registers registers: int -> _: int {
  var count: int <- copy 0
  var rest: int <- copy registers
  {
    break-if rest = 0
    count <- increment
    var lowest: int <- copy 0
    lowest, rest <- split-registers rest
    loop
  }
  return count
}

# `bits` is not 0.
fn trailing-zeros bits: int -> _: int {
  var count: int <- copy -1
  var rest: int <- copy bits
  {
    count <- increment
    rest <- shift-right 1
    loop-if-not-carry
  }
  return count
}
