# Loops run on vectors, give what they would one element at a time, and fail in the same iteration.
#: vectorize has paddusb
#: vectorize has psadbw
#: vectorize has store-vector
#: status 1

fn main args: (addr array addr array byte) -> _/ebx: int {
  var one: int <- length args
  var size: int <- copy one
  size <- add 76
  var pixels: (handle array byte)
  populate &pixels, size
  brighten pixels, pixels, 0, size
  var sum: int <- total pixels
  print sum, "\n"
  # Each store is now needed by the next iteration.
  size <- decrement
  brighten pixels, pixels, one, size
  sum <- total pixels
  print sum, "\n"
  size <- add 20
  brighten pixels, pixels, 0, size
  return 0
}

fn brighten from: (addr array byte), to: (addr array byte), lead: int, size: int {
  var i: int <- copy 0
  {
    break-if i >= size
    var pixel: byte <- copy-byte from[i]
    var level: int <- copy pixel
    level <- add 9
    {
      break-if level <= 255
      level <- copy 255
    }
    var position: int <- copy i
    position <- add lead
    copy-byte-to to[position], level
    i <- increment
    loop
  }
}

fn total pixels: (addr array byte) -> _: int {
  var size: int <- length pixels
  var sum: int <- copy 0
  var i: int <- copy 0
  {
    break-if i >= size
    var pixel: byte <- copy-byte pixels[i]
    sum <- add pixel
    i <- increment
    loop
  }
  return sum
}
