# Blurs a picture with a box of three by three pixels, and sums how far each pixel has moved.

const Side 320

fn main -> _: int {
  var first: (handle array byte)
  var second: (handle array byte)
  populate &first, 102400
  populate &second, 102400
  var state: int <- copy 1
  var total: int <- copy 0
  var round: int <- copy 0
  {
    var spot: int <- copy 0
    {
      state <- multiply 0x19660d
      state <- add 0x3c6ef35f
      var shade: int <- copy state
      shade <- shift-right 24
      copy-byte-to first[spot], shade
      spot <- add 97
      loop-if spot < 102400
    }
    blur first, second, Side
    var moved: int <- distance first, second
    total <- add moved
    blur second, first, Side
    round <- increment
    loop-if round < 1500
  }
  print total, "\n"
  return 0
}

fn blur from: (addr array byte), to: (addr array byte), side: int {
  var last: int <- copy side
  last <- decrement
  var y: int <- copy 1
  {
    break-if y >= last
    var x: int <- copy 1
    {
      break-if x >= last
      var sum: int <- box-sum from, side, x, y
      sum <- divide 9
      var position: int <- copy y
      position <- multiply side
      position <- add x
      copy-byte-to to[position], sum
      x <- increment
      loop
    }
    y <- increment
    loop
  }
}

fn box-sum pixels: (addr array byte), side: int, x: int, y: int -> _: int {
  var sum: int <- copy 0
  var down: int <- copy -1
  {
    var right: int <- copy -1
    {
      var position: int <- copy y
      position <- add down
      position <- multiply side
      position <- add x
      position <- add right
      var pixel: byte <- copy-byte pixels[position]
      sum <- add pixel
      right <- increment
      loop-if right <= 1
    }
    down <- increment
    loop-if down <= 1
  }
  return sum
}

fn distance one: (addr array byte), other: (addr array byte) -> _: int {
  var size: int <- length one
  var sum: int <- copy 0
  var i: int <- copy 0
  {
    break-if i >= size
    var a: byte <- copy-byte one[i]
    var b: byte <- copy-byte other[i]
    var difference: int <- copy a
    difference <- subtract b
    {
      break-if difference >= 0
      difference <- negate
    }
    sum <- add difference
    i <- increment
    loop
  }
  return sum
}
