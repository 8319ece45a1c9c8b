# Canonical Huffman codes: those of one length are consecutive numbers, in the order of their symbols.

const Longest-code 15
const Length-count 16
const Most-symbols 288

# A code of up to this many bits is found in one step.
const Quick-bits 10
const Quick-entries 1024

type huffman-code {
  counts: (array int Length-count)  # how many codes have each length
  symbols: (array int Most-symbols)  # in the order of their codes
  quick: (array int Quick-entries)  # by the next bits of the input: 16 * symbol + length, or 0 for a longer code
}

# The lengths of the symbols' codes are the `count` from `first` on. A length of 0 means no code.
fn build-code self: (addr huffman-code), in: (addr bit-reader), lengths: (addr array byte), first: int, count: int {
  clear-object self
  var code: int <- copy 0
  var limit: int <- copy 1
  var coded: int <- copy 0
  var size: int <- copy 1
  {
    code <- shift-left 1
    limit <- shift-left 1
    var symbol: int <- copy 0
    var position: int <- copy first
    {
      break-if symbol = count
      {
        break-if lengths[position] != size
        {
          break-if code < limit
          fail-in in, "a block has more codes than there can be"
        }
        increment self.counts[size]
        copy-to self.symbols[coded], symbol
        add-quick-entries self, symbol, code, size
        coded <- increment
        code <- increment
      }
      symbol <- increment
      position <- increment
      loop
    }
    size <- increment
    loop-if size <= Longest-code
  }
}

# The input has a code's highest bit first, and then any other bits.
fn add-quick-entries self: (addr huffman-code), symbol: int, code: int, size: int {
  break-if size > Quick-bits
  shift-left symbol, 4
  or-with symbol, size
  var position: int <- copy 0
  var step: int <- copy 1
  {
    shift-right code, 1
    position <- add-with-carry position
    step <- shift-left 1
    decrement size
    loop-if size > 0
  }
  {
    copy-to self.quick[position], symbol
    position <- add step
    loop-if position < Quick-entries
  }
}

fn read-symbol in: (addr bit-reader), code: (addr huffman-code) -> _: int {
  var entry: int <- peek-bits in, Quick-bits
  entry <- copy code.quick[entry]
  {
    break-if entry != 0
    var symbol: int <- read-long-symbol in, code
    return symbol
  }
  var size: int <- copy entry
  size <- and 0xf
  drop-bits in, size
  entry <- shift-right 4
  return entry
}

fn read-long-symbol in: (addr bit-reader), code: (addr huffman-code) -> _: int {
  # How far the bits so far are past the first code of their length, and how many codes are shorter.
  var distance: int <- copy 0
  var shorter: int <- copy 0
  var size: int <- copy 1
  {
    var bit: int <- read-bits in, 1
    distance <- add distance
    distance <- add bit
    {
      break-if distance >= code.counts[size]
      distance <- add shorter
      return code.symbols[distance]
    }
    distance <- subtract code.counts[size]
    shorter <- add code.counts[size]
    size <- increment
    loop-if size <= Longest-code
  }
  fail-in in, "a block uses a code that it does not have"
  return 0
}
