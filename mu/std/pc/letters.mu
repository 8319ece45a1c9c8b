# Decoding UTF-8.

# Decodes a character. Values up to 0xff and the -1 that ends a stream stay as they are.
fn to-code-point letter: code-point-utf8 -> _: code-point {
  var packed: int <- copy letter
  var text: __letters
  var packed-address: (addr code-point-utf8) <- copy &letter
  var start: int <- copy packed-address
  var size: int <- utf8-length letter
  {
    break-if packed = __No-letter
    break-if size = 1
    __letters-between start, size, &text
    var decoded: code-point <- __next-letter &text
    return decoded
  }
  var same: code-point <- copy packed
  return same
}

# How many bytes a character has, from 1 to 4.
fn utf8-length letter: code-point-utf8 -> _/edx: int {
  var rest: int <- copy letter
  var size: int <- copy 0
  {
    size <- increment
    rest <- shift-right 8
    loop-if rest != 0
  }
  return size
}

# Text that is being read.
type __letters {
  next: int
  end: int
}

const __No-letter -1

fn __letters-between start: int, size: int, out: (addr __letters) {
  copy-to out.next, start
  add-to size, start
  copy-to out.end, size
}

fn __letters-of-string text: (addr array byte), out: (addr __letters) {
  var start: int, size: int <- __text-of-string text
  __letters-between start, size, out
}

# This consumes the stream.
fn __letters-of-stream in: (addr stream byte), out: (addr __letters) {
  var start: int, size: int <- __text-of-stream in
  __letters-between start, size, out
  break-if size = 0
  __consume in, size
}

fn __next-letter text: (addr __letters) -> _: code-point {
  {
    break-if text.next != text.end
    return __No-letter
  }
  var bits: int <- __byte-at text.next
  increment text.next
  var missing: int <- copy 0
  bits, missing <- __split-lead-byte bits
  {
    break-if missing = 0
    break-if text.next = text.end
    var more: int <- __byte-at text.next
    increment text.next
    more <- and 0x3f
    bits <- shift-left 6
    bits <- or more
    missing <- decrement
    loop
  }
  var letter: code-point <- copy bits
  return letter
}

# The bits of the code point that a character's first byte has, and how many bytes follow it.
fn __split-lead-byte lead: int -> _: int, _: int {
  {
    break-if lead >= 0xc0
    return lead, 0
  }
  {
    break-if lead >= 0xe0
    and-with lead, 0x1f
    return lead, 1
  }
  {
    break-if lead >= 0xf0
    and-with lead, 0x0f
    return lead, 2
  }
  and-with lead, 7
  return lead, 3
}
