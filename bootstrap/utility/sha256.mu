# SHA-256, as FIPS 180-4 defines it. The names of its functions and variables are that standard's.

const Block-size 64
const Length-offset 56  # where, in the last block, the message's length starts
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

# Appends the hash of `message` in hex. It pads the message in place.
fn put-sha256 out: (addr byte-buffer), message: (addr byte-buffer) {
  pad-message message
  var state: (array int State-words)
  var position: int <- copy 0
  {
    copy-to state[position], Initial-state[position]
    position <- increment
    loop-if position < State-words
  }
  position <- copy 0
  {
    var schedule: (array int Rounds)
    fill-schedule &schedule, message.bytes, position
    compress &state, &schedule
    position <- add Block-size
    loop-if position < message.size
  }
  position <- copy 0
  {
    put-hex out, state[position], 8
    position <- increment
    loop-if position < State-words
  }
}

# A one bit, zeros, and then the length in bits.
fn pad-message message: (addr byte-buffer) {
  var high-bits: int <- copy message.size
  high-bits <- shift-right 29
  var low-bits: int <- copy message.size
  low-bits <- shift-left 3
  put-byte message, 0x80
  {
    var offset: int <- copy message.size
    offset <- remainder Block-size
    break-if offset = Length-offset
    put-byte message, 0
    loop
  }
  put-big-endian message, high-bits
  put-big-endian message, low-bits
}

fn put-big-endian out: (addr byte-buffer), word: int {
  var count: int <- copy 0
  {
    rotate-left word, 8
    put-byte out, word
    count <- increment
    loop-if count < 4
  }
}

# The schedule, all zeros so far, becomes that of the block at `start`.
fn fill-schedule schedule: (addr array int), bytes: (addr array byte), start: int {
  var t: int <- copy 0
  {
    shift-left schedule[t], 8
    or-with schedule[t], bytes[start]
    increment start
    var offset: int <- copy start
    offset <- and 3
    loop-if offset != 0
    t <- increment
    loop-if t < Block-words
  }
  {
    var word: int <- word-before schedule, t, 2
    word <- small-sigma word, 17, 19, 10
    add-to schedule[t], word
    word <- word-before schedule, t, 7
    add-to schedule[t], word
    word <- word-before schedule, t, 15
    word <- small-sigma word, 7, 18, 3
    add-to schedule[t], word
    word <- word-before schedule, t, 16
    add-to schedule[t], word
    t <- increment
    loop-if t < Rounds
  }
}

fn word-before words: (addr array int), position: int, distance: int -> _: int {
  subtract-from position, distance
  return words[position]
}

fn compress state: (addr array int), schedule: (addr array int) {
  var a: int <- copy state[0]
  var b: int <- copy state[1]
  var c: int <- copy state[2]
  var d: int <- copy state[3]
  var e: int <- copy state[4]
  var f: int <- copy state[5]
  var g: int <- copy state[6]
  var h: int <- copy state[7]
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
  add-to state[0], a
  add-to state[1], b
  add-to state[2], c
  add-to state[3], d
  add-to state[4], e
  add-to state[5], f
  add-to state[6], g
  add-to state[7], h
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

fn big-sigma x: int, first: int, second: int, third: int -> _: int {
  var result: int <- two-rotations x, first, second
  rotate-right x, third
  result <- xor x
  return result
}

fn small-sigma x: int, first: int, second: int, shift: int -> _: int {
  var result: int <- two-rotations x, first, second
  shift-right x, shift
  result <- xor x
  return result
}

fn two-rotations x: int, first: int, second: int -> _: int {
  var result: int <- copy x
  result <- rotate-right first
  rotate-right x, second
  result <- xor x
  return result
}
