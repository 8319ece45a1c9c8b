# Growable byte buffers. Every `put-` function appends, in amortized constant time per byte.
# Growing replaces the array, so keep no addr of `bytes` across any of them.

const Smallest-buffer 256
const Largest-buffer 0x7fff0000

# Makes room for `count` more bytes. Afterwards `bytes` is never null.
fn reserve-bytes self: (addr byte-buffer), count: int {
  var room: int <- copy self.capacity
  room <- subtract self.size
  break-if room > count
  var capacity: int <- grown-capacity self.size, count
  var old: (addr array byte) <- copy self.bytes
  populate &self.bytes, capacity
  copy-to self.capacity, capacity
  break-if self.size = 0
  copy-range old, 0, self.bytes, 0, self.size
}

# Twice the old size and the new bytes, so that one large file gets little more than it needs.
fn grown-capacity size: int, count: int -> _: int {
  var spare: int <- copy Largest-buffer
  spare <- subtract size
  spare <- subtract count
  {
    break-if spare > 0
    fail "the program is too large for a 32-bit address space"
  }
  var wanted: int <- copy size
  wanted <- add Smallest-buffer
  {
    break-if wanted >= spare
    spare <- copy wanted
  }
  spare <- add size
  spare <- add count
  return spare
}

# Appends the low byte of `value`.
fn put-byte self: (addr byte-buffer), value: int {
  var size: int <- copy self.size
  {
    break-if size < self.capacity
    reserve-bytes self, 1
  }
  increment self.size
  copy-byte-to self.bytes[size], value
}

# Appends the low `width` bytes of `value`, least significant first.
fn put-little-endian self: (addr byte-buffer), value: int, width: int {
  reserve-bytes self, width
  store-little-endian self.bytes, self.size, value, width
  add-to self.size, width
}

# Overwrites `width` bytes at `start` with the low bytes of `value`, least significant first.
fn store-little-endian into: (addr array byte), start: int, value: int, width: int {
  var rest: int <- copy value
  var position: int <- copy start
  var end: int <- copy position
  end <- add width
  {
    break-if position >= end
    copy-byte-to into[position], rest
    rest <- shift-right 8
    position <- increment
    loop
  }
}

# Appends the bytes of `text` from `start` up to `end`.
fn put-range self: (addr byte-buffer), text: (addr array byte), start: int, end: int {
  var count: int <- copy end
  count <- subtract start
  break-if count = 0
  var size: int <- copy self.size
  size <- add count
  {
    break-if size u<= self.capacity
    reserve-bytes self, count
  }
  copy-range text, start, self.bytes, self.size, count
  copy-to self.size, size
}

fn put-string self: (addr byte-buffer), text: (addr array byte) {
  var size: int <- length text
  put-range self, text, 0, size
}

fn put-buffer self: (addr byte-buffer), other: (addr byte-buffer) {
  put-range self, other.bytes, 0, other.size
}

# Appends a signed decimal number.
fn put-decimal self: (addr byte-buffer), value: int {
  # Digits come from the negative of the magnitude, which even the smallest int has.
  var negative: int <- copy value
  {
    break-if negative >= 0
    put-byte self, '-'
  }
  {
    break-if negative <= 0
    negative <- negate
  }
  put-digits-of-negative self, negative
}

fn put-digits-of-negative self: (addr byte-buffer), negative: int {
  var digit: int <- copy '0'
  digit <- subtract negative
  {
    break-if negative > -10
    var tens: int <- copy negative
    tens <- divide 10
    put-digits-of-negative self, tens
    tens <- multiply 10
    digit <- add tens
  }
  put-byte self, digit
}

# Appends an unsigned number in lower-case hex, with no prefix and at least `digits` digits.
fn put-hex self: (addr byte-buffer), value: int, digits: int {
  var rest: int <- copy value
  rest <- shift-right 4
  decrement digits
  higher-digits: {
    {
      break-if digits > 0
      break-if rest = 0, higher-digits
    }
    put-hex self, rest, digits
  }
  put-hex-digit self, value
}

# Appends the low four bits of `value` as one digit.
fn put-hex-digit self: (addr byte-buffer), value: int {
  var digit: int <- copy value
  digit <- and 0xf
  {
    break-if digit < 10
    digit <- subtract 10
    digit <- add 'a'
    put-byte self, digit
    return
  }
  digit <- add '0'
  put-byte self, digit
}

# Copies the contents into an array of exactly their size.
fn buffer-to-string self: (addr byte-buffer), out: (addr handle array byte) {
  var size: int <- copy self.size
  populate out, size
  break-if size = 0
  copy-range self.bytes, 0, *out, 0, size
}
