# The blocks of DEFLATE, as RFC 1951 defines them.

const Stored-block 0
const Fixed-block 1
const Dynamic-block 2

const End-of-block 256
const First-length-symbol 257
const Most-literal-codes 286
const Most-distance-codes 30
const Most-code-lengths 320

const Length-bases: (array int) {
  3 4 5 6 7 8 9 10 11 13 15 17 19 23 27 31 35 43 51 59 67 83 99 115 131 163 195 227 258
}

const Length-extra-bits: (array byte) {
  0 0 0 0 0 0 0 0 1 1 1 1 2 2 2 2 3 3 3 3 4 4 4 4 5 5 5 5 0
}

const Distance-bases: (array int) {
  1 2 3 4 5 7 9 13 17 25 33 49 65 97 129 193 257 385 513 769 1025 1537 2049 3073 4097 6145 8193 12289 16385 24577
}

const Distance-extra-bits: (array byte) {
  0 0 0 0 1 1 2 2 3 3 4 4 5 5 6 6 7 7 8 8 9 9 10 10 11 11 12 12 13 13
}

# A dynamic block gives the lengths of its codes in a code of their own, whose lengths come in this order.
const Length-code-order: (array byte) {
  16 17 18 0 8 7 9 6 10 5 11 4 12 3 13 2 14 1 15
}

# The symbols of that code from this one on are runs: of the length before, of a few zeros, and of many.
const First-run-symbol 16

const Run-bases: (array byte) {
  3 3 11
}

const Run-extra-bits: (array byte) {
  2 3 7
}

type block-codes {
  literals: huffman-code  # and lengths
  distances: huffman-code
}

fn inflate in: (addr bit-reader), out: (addr window) {
  var codes: block-codes
  {
    var last: int <- read-bits in, 1
    var kind: int <- read-bits in, 2
    inflate-block in, out, kind, &codes
    loop-if last = 0
  }
}

fn inflate-block in: (addr bit-reader), out: (addr window), kind: int, codes: (addr block-codes) {
  {
    break-if kind != Stored-block
    copy-stored-block in, out
    return
  }
  {
    break-if kind != Fixed-block
    build-fixed-codes in, codes
  }
  {
    break-if kind != Dynamic-block
    read-codes in, codes
  }
  {
    break-if kind <= Dynamic-block
    fail-in in, "a block is of an unknown kind"
  }
  read-symbols in, out, codes
}

fn copy-stored-block in: (addr bit-reader), out: (addr window) {
  skip-to-byte in
  var size: int <- read-bits in, 16
  var complement: int <- read-bits in, 16
  complement <- xor 0xffff
  {
    break-if size = complement
    fail-in in, "a stored block's length is wrong"
  }
  {
    break-if size = 0
    var next: int <- read-bits in, 8
    put-byte out, next
    size <- decrement
    loop
  }
}

fn build-fixed-codes in: (addr bit-reader), codes: (addr block-codes) {
  var lengths: (array byte Most-code-lengths)
  fill &lengths, 0, 144, 8
  fill &lengths, 144, 256, 9
  fill &lengths, 256, 280, 7
  fill &lengths, 280, 288, 8
  fill &lengths, 288, 320, 5
  build-code &codes.literals, in, &lengths, 0, 288
  build-code &codes.distances, in, &lengths, 288, 32
}

fn fill bytes: (addr array byte), start: int, end: int, value: int {
  break-if start = end
  copy-byte-to bytes[start], value
  increment start
  loop
}

fn read-codes in: (addr bit-reader), codes: (addr block-codes) {
  var literal-count: int <- read-bits in, 5
  literal-count <- add First-length-symbol
  var distance-count: int <- read-bits in, 5
  distance-count <- increment
  var length-code: huffman-code
  read-length-code in, &length-code
  var lengths: (array byte Most-code-lengths)
  var total: int <- copy literal-count
  total <- add distance-count
  read-lengths in, &length-code, &lengths, total
  build-code &codes.literals, in, &lengths, 0, literal-count
  build-code &codes.distances, in, &lengths, literal-count, distance-count
}

fn read-length-code in: (addr bit-reader), code: (addr huffman-code) {
  var lengths: (array byte 19)
  var count: int <- read-bits in, 4
  count <- add 4
  var position: int <- copy 0
  {
    var size: int <- read-bits in, 3
    var symbol: int <- copy Length-code-order[position]
    copy-byte-to lengths[symbol], size
    position <- increment
    loop-if position < count
  }
  count <- length lengths
  build-code code, in, &lengths, 0, count
}

fn read-lengths in: (addr bit-reader), code: (addr huffman-code), lengths: (addr array byte), count: int {
  var position: int <- copy 0
  var previous: int <- copy -1
  {
    var symbol: int <- read-symbol in, code
    var end: int <- copy 1
    {
      break-if symbol >= First-run-symbol
      previous <- copy symbol
    }
    {
      break-if symbol < First-run-symbol
      symbol <- subtract First-run-symbol
      end <- read-bits in, Run-extra-bits[symbol]
      end <- add Run-bases[symbol]
      break-if symbol = 0
      previous <- copy 0
    }
    end <- add position
    valid: {
      {
        break-if previous < 0
        break-if end <= count, valid
      }
      fail-in in, "a block's code lengths are wrong"
    }
    fill lengths, position, end, previous
    position <- copy end
    loop-if position < count
  }
}

fn read-symbols in: (addr bit-reader), out: (addr window), codes: (addr block-codes) {
  var symbol: int <- read-symbol in, &codes.literals
  {
    break-if symbol >= End-of-block
    put-byte out, symbol
  }
  loop-if symbol < End-of-block
  break-if symbol = End-of-block
  {
    break-if symbol < Most-literal-codes
    fail-in in, "a length is out of range"
  }
  symbol <- subtract First-length-symbol
  var size: int <- read-bits in, Length-extra-bits[symbol]
  size <- add Length-bases[symbol]
  symbol <- read-symbol in, &codes.distances
  {
    break-if symbol < Most-distance-codes
    fail-in in, "a distance is out of range"
  }
  var distance: int <- read-bits in, Distance-extra-bits[symbol]
  distance <- add Distance-bases[symbol]
  {
    break-if distance <= out.end
    fail-in in, "a distance reaches back before the start"
  }
  repeat-bytes out, distance, size
  loop
}
