# SHA-256, as FIPS 180-4 defines it. The names of its functions and variables are that standard's.

const Block-size 64
const Length-offset 56  # where, in the last block, the message's length starts
const Block-words 16
const State-words 8
const Rounds 64

# Appends the hash of `message` in hex. It pads the message in place.
fn put-sha256 out: (addr byte-buffer), message: (addr byte-buffer) {
  pad-message message
  var constants-storage: int-vector
  var constants: (addr int-vector) <- address constants-storage
  push-round-constants constants
  var state-storage: int-vector
  var state: (addr int-vector) <- address state-storage
  push-hex-words state, "6a09e667 bb67ae85 3c6ef372 a54ff53a 510e527f 9b05688c 1f83d9ab 5be0cd19"
  var schedule-storage: int-vector
  var schedule: (addr int-vector) <- address schedule-storage
  var bytes: (addr array byte) <- lookup message.bytes
  var start: int <- copy 0
  {
    fill-schedule schedule, bytes, start
    compress state, schedule, constants
    start <- add Block-size
    loop-if start < message.size
  }
  var position: int <- copy 0
  {
    var word: int <- int-at state, position
    put-hex out, word, 8
    position <- increment
    loop-if position < State-words
  }
}

fn push-round-constants constants: (addr int-vector) {
  push-hex-words constants, "428a2f98 71374491 b5c0fbcf e9b5dba5 3956c25b 59f111f1 923f82a4 ab1c5ed5"
  push-hex-words constants, "d807aa98 12835b01 243185be 550c7dc3 72be5d74 80deb1fe 9bdc06a7 c19bf174"
  push-hex-words constants, "e49b69c1 efbe4786 0fc19dc6 240ca1cc 2de92c6f 4a7484aa 5cb0a9dc 76f988da"
  push-hex-words constants, "983e5152 a831c66d b00327c8 bf597fc7 c6e00bf3 d5a79147 06ca6351 14292967"
  push-hex-words constants, "27b70a85 2e1b2138 4d2c6dfc 53380d13 650a7354 766a0abb 81c2c92e 92722c85"
  push-hex-words constants, "a2bfe8a1 a81a664b c24b8b70 c76c51a3 d192e819 d6990624 f40e3585 106aa070"
  push-hex-words constants, "19a4c116 1e376c08 2748774c 34b0bcb5 391c0cb3 4ed8aa4a 5b9cca4f 682e6ff3"
  push-hex-words constants, "748f82ee 78a5636f 84c87814 8cc70208 90befffa a4506ceb bef9a3f7 c67178f2"
}

# `text` has words of eight digits, with one blank between them.
fn push-hex-words out: (addr int-vector), text: (addr array byte) {
  var size: int <- length text
  var position: int <- copy 0
  var word: int <- copy 0
  {
    break-if position = size
    var character: int <- byte-at text, position
    position <- increment
    {
      break-if character = ' '
      var digit: int <- hex-digit-value character
      word <- shift-left 4
      word <- or digit
    }
    loop-if character != ' '
    push-int out, word
    loop
  }
  push-int out, word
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
  var shift: int <- copy 24
  {
    var value: int <- copy word
    value <- shift-right shift
    value <- and 0xff
    put-byte out, value
    shift <- subtract 8
    loop-if shift >= 0
  }
}

# Replaces the schedule with that of the block at `start`.
fn fill-schedule schedule: (addr int-vector), bytes: (addr array byte), start: int {
  copy-to schedule.count, 0
  {
    var word: int <- big-endian-at bytes, start
    push-int schedule, word
    add-to start, 4
    loop-if schedule.count < Block-words
  }
  {
    var word: int <- word-back schedule, 2
    var sum: int <- small-sigma word, 17, 19, 10
    word <- word-back schedule, 7
    sum <- add word
    word <- word-back schedule, 15
    word <- small-sigma word, 7, 18, 3
    sum <- add word
    word <- word-back schedule, 16
    sum <- add word
    push-int schedule, sum
    loop-if schedule.count < Rounds
  }
}

fn big-endian-at bytes: (addr array byte), start: int -> _: int {
  var word: int <- copy 0
  var position: int <- copy start
  add-to start, 4
  {
    var value: int <- byte-at bytes, position
    word <- shift-left 8
    word <- or value
    position <- increment
    loop-if position < start
  }
  return word
}

fn word-back words: (addr int-vector), distance: int -> _: int {
  var position: int <- copy words.count
  position <- subtract distance
  var word: int <- int-at words, position
  return word
}

fn compress state: (addr int-vector), schedule: (addr int-vector), constants: (addr int-vector) {
  var a: int <- int-at state, 0
  var b: int <- int-at state, 1
  var c: int <- int-at state, 2
  var d: int <- int-at state, 3
  var e: int <- int-at state, 4
  var f: int <- int-at state, 5
  var g: int <- int-at state, 6
  var h: int <- int-at state, 7
  var round: int <- copy 0
  {
    var first: int <- big-sigma e, 6, 11, 25
    first <- add h
    var term: int <- choose e, f, g
    first <- add term
    term <- int-at constants, round
    first <- add term
    term <- int-at schedule, round
    first <- add term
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
    round <- increment
    loop-if round < Rounds
  }
  add-to-word state, 0, a
  add-to-word state, 1, b
  add-to-word state, 2, c
  add-to-word state, 3, d
  add-to-word state, 4, e
  add-to-word state, 5, f
  add-to-word state, 6, g
  add-to-word state, 7, h
}

fn add-to-word words: (addr int-vector), position: int, amount: int {
  var word: int <- int-at words, position
  word <- add amount
  set-int-at words, position, word
}

# Each bit is y's where x has a one, and otherwise z's.
fn choose x: int, y: int, z: int -> _: int {
  var result: int <- copy y
  result <- xor z
  result <- and x
  result <- xor z
  return result
}

# Where x and y differ, z decides.
fn majority x: int, y: int, z: int -> _: int {
  var differ: int <- copy x
  differ <- xor y
  var result: int <- choose differ, z, x
  return result
}

fn big-sigma x: int, first: int, second: int, third: int -> _: int {
  var result: int <- rotated x, first
  var term: int <- rotated x, second
  result <- xor term
  term <- rotated x, third
  result <- xor term
  return result
}

fn small-sigma x: int, first: int, second: int, shift: int -> _: int {
  var result: int <- rotated x, first
  var term: int <- rotated x, second
  result <- xor term
  term <- copy x
  term <- shift-right shift
  result <- xor term
  return result
}

# To the right.
fn rotated x: int, count: int -> _: int {
  var low: int <- copy x
  low <- shift-right count
  var rest: int <- copy 32
  rest <- subtract count
  var high: int <- copy x
  high <- shift-left rest
  high <- or low
  return high
}
