# Writes the shortest decimal that reads back as the same float.
#
# Every number between the midpoints to the two neighbouring floats reads back as this one. So the
# float and both midpoints are expanded exactly, and read from their first digits until they part.

fn __write-shortest-float out: (addr stream byte), bits: int {
  var done?: boolean <- __write-sign-or-special out, bits
  break-if done?
  var mantissa: int, exponent: int <- __float-parts bits
  var digits: int, power: int <- __shortest-digits mantissa, exponent
  {
    break-if power < 0
    write-int32-decimal out, digits
    __write-zeros out, power
    return
  }
  var text: (stream byte __Digits-size)
  write-int32-decimal &text, digits
  var whole-size: int <- length text
  whole-size <- add power
  {
    break-if whole-size <= 0
    var whole: int <- __consume &text, whole-size
    __write-bytes out, whole, whole-size
  }
  {
    break-if whole-size > 0
    write out, "0"
  }
  write out, "."
  whole-size <- negate
  __write-zeros out, whole-size
  write-stream out, &text
}

fn __write-zeros out: (addr stream byte), count: int {
  break-if count <= 0
  write out, "0"
  decrement count
  loop
}

# Returns a whole number, and the power of ten to multiply it by.
fn __shortest-digits mantissa: int, exponent: int -> _: int, _: int {
  # In quarters of the last bit. Below a power of two, the floats are twice as close.
  var quarters: int <- copy mantissa
  quarters <- shift-left 2
  var below: int <- copy -2
  {
    break-if mantissa != 0x800000
    break-if exponent = -126
    below <- copy -1
  }
  below <- add quarters
  var above: int <- copy quarters
  above <- add 2
  subtract-from exponent, 2
  var low: (array int __Most-float-digits)
  var exact: (array int __Most-float-digits)
  var high: (array int __Most-float-digits)
  __expand-exactly below, exponent, &low
  __expand-exactly quarters, exponent, &exact
  var count: int, places: int <- __expand-exactly above, exponent, &high
  # Reading rounds a midpoint to the even mantissa.
  and-with mantissa, 1
  var digits: int, power: int <- __digits-between &low, &exact, &high, count, mantissa
  power <- subtract places
  return digits, power
}

# The number with the most trailing zeros that lies between `low` and `high`, or on one of them
# unless `strict` is 1. Of two, the nearer to `exact`. Returns it without those zeros, and their count.
fn __digits-between low: (addr array int), exact: (addr array int), high: (addr array int), count: int, strict: int -> _: int, _: int {
  var low-zeros: int <- __trailing-zeros low
  var high-zeros: int <- __trailing-zeros high
  var least: int <- copy 0
  var down: int <- copy 0
  var most: int <- copy 0
  var position: int <- copy count
  {
    position <- decrement
    least <- multiply 10
    least <- add low[position]
    down <- multiply 10
    down <- add exact[position]
    most <- multiply 10
    most <- add high[position]
    # The range of the numbers that end at this position.
    var first: int <- copy least
    first <- increment
    {
      break-if position > low-zeros
      first <- decrement
      first <- add strict
    }
    var last: int <- copy most
    {
      break-if position > high-zeros
      last <- subtract strict
    }
    loop-if first > last
    {
      break-if position = 0
      var next: int <- copy position
      next <- decrement
      break-if exact[next] < 5
      down <- increment
    }
    down <- __maximum down, first
    down <- __minimum down, last
  }
  return down, position
}

fn __trailing-zeros digits: (addr array int) -> _: int {
  var count: int <- copy -1
  {
    count <- increment
    loop-if digits[count] = 0
  }
  return count
}
