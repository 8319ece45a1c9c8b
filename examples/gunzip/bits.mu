# Reads standard input as bits, the lowest of each byte first.
#
# A code is looked up by more bits than it may turn out to have. So a few zeros stand in for bytes past the end of the
# input, and it is an error only to use them.

const Input-size 0x10000

type bit-reader {
  file: (handle buffered-file)
  bytes: (handle array byte)
  position: int
  end: int
  bits: int  # the next is the lowest
  bit-count: int
  made-up-bits: int
}

fn open-reader self: (addr bit-reader) {
  standard-input &self.file
  populate &self.bytes, Input-size
}

# The next `count` bits, up to 16, which stay unread.
fn peek-bits self: (addr bit-reader), count: int -> _: int {
  {
    break-if self.bit-count >= 16
    take-byte self
    take-byte self
  }
  var mask: int <- copy 1
  mask <- shift-left count
  mask <- decrement
  mask <- and self.bits
  return mask
}

fn drop-bits self: (addr bit-reader), count: int {
  shift-right self.bits, count
  subtract-from self.bit-count, count
}

fn read-bits self: (addr bit-reader), count: int -> _: int {
  var bits: int <- peek-bits self, count
  drop-bits self, count
  return bits
}

fn read-word self: (addr bit-reader) -> _: int {
  var low: int <- read-bits self, 16
  var word: int <- read-bits self, 16
  word <- shift-left 16
  word <- or low
  return word
}

fn skip-to-byte self: (addr bit-reader) {
  var odd: int <- copy self.bit-count
  odd <- and 7
  drop-bits self, odd
}

fn at-end? self: (addr bit-reader) -> _: boolean {
  peek-bits self, 8
  {
    break-if self.bit-count > self.made-up-bits
    return 1/true
  }
  return 0/false
}

fn require-real-bits self: (addr bit-reader) {
  break-if self.bit-count >= self.made-up-bits
  fail "unexpected end of file"
}

# What looks wrong may only be cut off.
fn fail-in self: (addr bit-reader), message: (addr array byte) {
  require-real-bits self
  fail message
}

fn take-byte self: (addr bit-reader) {
  {
    break-if self.position < self.end
    read-more self
  }
  var next: int <- copy self.bytes[self.position]
  increment self.position
  next <- shift-left self.bit-count
  or-with self.bits, next
  add-to self.bit-count, 8
}

fn read-more self: (addr bit-reader) {
  copy-to self.position, 0
  var count: int <- read-block self.file, self.bytes, 0, Input-size
  copy-to self.end, count
  break-if count > 0
  require-real-bits self
  copy-to self.bytes[0], 0
  copy-to self.end, 1
  add-to self.made-up-bits, 8
}
