# Growable byte buffers. Every `put-` function appends, in amortized constant time per byte.
# Growing replaces the array, so look `bytes` up again after any of them.

const Smallest-buffer 256
const Largest-buffer 0x7fff0000

# Makes room for `count` more bytes. Afterwards `bytes` is never null.
fn reserve-bytes self: (addr byte-buffer), count: int {
  var buffer: (addr byte-buffer) <- copy self  # here and below: a register saves loading `self` for each field
  var room: int <- copy buffer.capacity
  room <- subtract buffer.size
  break-if room > count
  var capacity: int <- grown-capacity buffer.size, count
  var old: (addr array byte) <- lookup buffer.bytes
  var bytes-handle: (addr handle array byte) <- get buffer, bytes
  populate bytes-handle, capacity
  copy-to buffer.capacity, capacity
  break-if buffer.size = 0
  var new: (addr array byte) <- lookup buffer.bytes
  copy-range old, 0, new, 0, buffer.size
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
  var buffer: (addr byte-buffer) <- copy self
  var size: int <- copy buffer.size
  {
    break-if size < buffer.capacity
    reserve-bytes buffer, 1
  }
  increment buffer.size
  var bytes: (addr array byte) <- lookup buffer.bytes
  var target: (addr byte) <- index bytes, size
  var low: int <- copy value
  copy-byte-to *target, low
}

# Appends the low `width` bytes of `value`, least significant first.
fn put-little-endian self: (addr byte-buffer), value: int, width: int {
  var buffer: (addr byte-buffer) <- copy self
  reserve-bytes buffer, width
  var bytes: (addr array byte) <- lookup buffer.bytes
  store-little-endian bytes, buffer.size, value, width
  add-to buffer.size, width
}

# Overwrites `width` bytes at `start` with the low bytes of `value`, least significant first.
fn store-little-endian into: (addr array byte), start: int, value: int, width: int {
  var bytes: (addr array byte) <- copy into
  var rest: int <- copy value
  var position: int <- copy start
  var end: int <- copy position
  end <- add width
  {
    break-if position >= end
    var target: (addr byte) <- index bytes, position
    copy-byte-to *target, rest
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
  var buffer: (addr byte-buffer) <- copy self
  var size: int <- copy buffer.size
  size <- add count
  {
    compare size, buffer.capacity
    break-if-addr<=
    reserve-bytes buffer, count
  }
  var bytes: (addr array byte) <- lookup buffer.bytes
  copy-range text, start, bytes, buffer.size, count
  copy-to buffer.size, size
}

fn put-string self: (addr byte-buffer), text: (addr array byte) {
  var string: (addr array byte) <- copy text
  var size: int <- length string
  put-range self, string, 0, size
}

fn put-buffer self: (addr byte-buffer), other: (addr byte-buffer) {
  var bytes: (addr array byte) <- lookup other.bytes
  put-range self, bytes, 0, other.size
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
  var result: (addr handle array byte) <- copy out
  var size: int <- copy self.size
  populate result, size
  break-if size = 0
  var from: (addr array byte) <- lookup self.bytes
  var into: (addr array byte) <- lookup *result
  copy-range from, 0, into, 0, size
}
