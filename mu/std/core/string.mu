# Comparing strings. A string is an `(addr array byte)`, by convention in UTF-8.

# Whether two strings have the same bytes.
fn string-equal? left: (addr array byte), right: (addr array byte) -> _: boolean {
  var start: int <- __data left
  var size: int <- length left
  var equal?: boolean <- __bytes-equal-string? start, size, right
  return equal?
}

# Whether `text` begins with `prefix`. Every string begins with the empty one.
fn string-starts-with? text: (addr array byte), prefix: (addr array byte) -> _: boolean {
  var start: int <- __data text
  var size: int <- length text
  var starts?: boolean <- __bytes-start-with? start, size, prefix
  return starts?
}

fn __bytes-equal-string? start: int, size: int, text: (addr array byte) -> _: boolean {
  var text-size: int <- length text
  {
    break-if size = text-size
    return 0/false
  }
  var equal?: boolean <- __bytes-start-with? start, size, text
  return equal?
}

fn __bytes-start-with? start: int, size: int, prefix: (addr array byte) -> _: boolean {
  var left: int <- length prefix
  {
    break-if left <= size
    return 0/false
  }
  var here: int <- copy start
  var there: int <- copy prefix
  there <- add 4
  {
    break-if left = 0
    var ours: (addr byte) <- copy here
    var theirs: (addr byte) <- copy there
    var our-byte: byte <- copy-byte *ours
    var their-byte: byte <- copy-byte *theirs
    {
      break-if our-byte = their-byte
      return 0/false
    }
    here <- increment
    there <- increment
    left <- decrement
    loop
  }
  return 1/true
}
