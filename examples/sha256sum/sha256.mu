# SHA-256, as FIPS 180-4 defines it. The names of its functions and variables are that standard's.

const Block-size 64
const Block-words 16
const State-words 8
const Rounds 64

const Initial-state: (array int) {
  0x6a09e667 0xbb67ae85 0x3c6ef372 0xa54ff53a 0x510e527f 0x9b05688c 0x1f83d9ab 0x5be0cd19
}

const Round-constants: (array int) {
  0x428a2f98 0x71374491 0xb5c0fbcf 0xe9b5dba5 0x3956c25b 0x59f111f1 0x923f82a4 0xab1c5ed5
  0xd807aa98 0x12835b01 0x243185be 0x550c7dc3 0x72be5d74 0x80deb1fe 0x9bdc06a7 0xc19bf174
  0xe49b69c1 0xefbe4786 0x0fc19dc6 0x240ca1cc 0x2de92c6f 0x4a7484aa 0x5cb0a9dc 0x76f988da
  0x983e5152 0xa831c66d 0xb00327c8 0xbf597fc7 0xc6e00bf3 0xd5a79147 0x06ca6351 0x14292967
  0x27b70a85 0x2e1b2138 0x4d2c6dfc 0x53380d13 0x650a7354 0x766a0abb 0x81c2c92e 0x92722c85
  0xa2bfe8a1 0xa81a664b 0xc24b8b70 0xc76c51a3 0xd192e819 0xd6990624 0xf40e3585 0x106aa070
  0x19a4c116 0x1e376c08 0x2748774c 0x34b0bcb5 0x391c0cb3 0x4ed8aa4a 0x5b9cca4f 0x682e6ff3
  0x748f82ee 0x78a5636f 0x84c87814 0x8cc70208 0x90befffa 0xa4506ceb 0xbef9a3f7 0xc67178f2
}

type sha256 {
  state: (array int State-words)
  size-low: int  # of the message so far, in bytes
  size-high: int
  tail: (array byte Block-size)  # the bytes after the last whole block
}

fn start-hash self: (addr sha256) {
  var position: int <- copy 0
  {
    copy-to self.state[position], Initial-state[position]
    position <- increment
    loop-if position < State-words
  }
}

# Takes the first `size` bytes. Only the last piece of a message may end inside a block.
fn add-bytes self: (addr sha256), bytes: (addr array byte), size: int {
  add-to self.size-low, size
  add-with-carry self.size-high, 0
  var position: int <- copy 0
  {
    break-if size < Block-size
    add-block self, bytes, position
    position <- add Block-size
    subtract-from size, Block-size
    loop
  }
  var kept: int <- copy 0
  {
    break-if kept = size
    copy-byte-to self.tail[kept], bytes[position]
    kept <- increment
    position <- increment
    loop
  }
}

# Pads the message with a one bit, zeros, and its length in bits. That takes one block or two.
fn finish-hash self: (addr sha256) {
  var padded: (array byte 128)
  var size: int <- copy self.size-low
  size <- remainder-unsigned Block-size
  var position: int <- copy 0
  {
    break-if position = size
    copy-byte-to padded[position], self.tail[position]
    position <- increment
    loop
  }
  copy-to padded[size], 0x80
  var end: int <- copy Block-size
  {
    break-if size < 56/room-for-the-length
    end <- add Block-size
  }
  var low: int, high: int <- multiply-wide self.size-low, 8
  shift-left self.size-high, 3
  high <- or self.size-high
  position <- put-word-before &padded, end, low
  put-word-before &padded, position, high
  add-bytes self, &padded, end
}

# The highest byte comes first. Returns where it is.
fn put-word-before bytes: (addr array byte), end: int, word: int -> _: int {
  var count: int <- copy 0
  {
    decrement end
    copy-byte-to bytes[end], word
    shift-right word, 8
    count <- increment
    loop-if count < 4
  }
  return end
}

fn add-block self: (addr sha256), bytes: (addr array byte), start: int {
  var schedule: (array int Rounds)
  var t: int <- copy 0
  {
    var word: int <- word-at bytes, start
    copy-to schedule[t], word
    add-to start, 4
    t <- increment
    loop-if t < Block-words
  }
  {
    var word: int <- next-in-schedule &schedule, t
    copy-to schedule[t], word
    t <- increment
    loop-if t < Rounds
  }
  compress self, &schedule
}

fn word-at bytes: (addr array byte), position: int -> _: int {
  var word: int <- copy 0
  var count: int <- copy 0
  {
    word <- shift-left 8
    word <- or bytes[position]
    increment position
    count <- increment
    loop-if count < 4
  }
  return word
}

fn next-in-schedule schedule: (addr array int), t: int -> _: int {
  subtract-from t, 16
  var word: int <- copy schedule[t]
  add-to t, 1
  var term: int <- small-sigma schedule[t], 7, 18, 3
  word <- add term
  add-to t, 8
  word <- add schedule[t]
  add-to t, 5
  term <- small-sigma schedule[t], 17, 19, 10
  word <- add term
  return word
}

fn compress self: (addr sha256), schedule: (addr array int) {
  var a: int <- copy self.state[0]
  var b: int <- copy self.state[1]
  var c: int <- copy self.state[2]
  var d: int <- copy self.state[3]
  var e: int <- copy self.state[4]
  var f: int <- copy self.state[5]
  var g: int <- copy self.state[6]
  var h: int <- copy self.state[7]
  var t: int <- copy 0
  {
    var first: int <- big-sigma e, 6, 11, 25
    first <- add h
    var term: int <- choose e, f, g
    first <- add term
    first <- add Round-constants[t]
    first <- add schedule[t]
    var second: int <- big-sigma a, 2, 13, 22
    term <- majority a, b, c
    second <- add term
    h <- copy g
    g <- copy f
    f <- copy e
    e <- copy d
    e <- add first
    d <- copy c
    c <- copy b
    b <- copy a
    a <- copy first
    a <- add second
    t <- increment
    loop-if t < Rounds
  }
  add-to self.state[0], a
  add-to self.state[1], b
  add-to self.state[2], c
  add-to self.state[3], d
  add-to self.state[4], e
  add-to self.state[5], f
  add-to self.state[6], g
  add-to self.state[7], h
}

# Each bit is y's where x has a one, and otherwise z's.
fn choose x: int, y: int, z: int -> _: int {
  xor-with y, z
  and-with y, x
  xor-with y, z
  return y
}

# Where x and y differ, z decides.
fn majority x: int, y: int, z: int -> _: int {
  xor-with y, x
  var result: int <- choose y, z, x
  return result
}

# The xor of `x` rotated by each count. Rotating what has been gathered so far needs one register, not two.
fn big-sigma x: int, first: int, second: int, third: int -> _: int {
  subtract-from second, first
  subtract-from third, first
  var result: int <- two-rotations x, second, third
  result <- xor x
  result <- rotate-right first
  return result
}

fn small-sigma x: int, first: int, second: int, shift: int -> _: int {
  var result: int <- two-rotations x, first, second
  shift-right x, shift
  result <- xor x
  return result
}

fn two-rotations x: int, first: int, second: int -> _: int {
  subtract-from second, first
  var result: int <- copy x
  result <- rotate-right second
  result <- xor x
  result <- rotate-right first
  return result
}
