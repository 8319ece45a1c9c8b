# Encrypts a buffer with ChaCha20 again and again, reading and writing its words byte by byte.

const Size 65536

fn main -> _: int {
  var storage: (handle array byte)
  populate &storage, Size
  var data: (addr array byte) <- copy storage
  var key: (array int 16)
  var i: int <- copy 0
  {
    var word: int <- copy i
    word <- multiply 0x19660d
    copy-to key[i], word
    i <- increment
    loop-if i < 16
  }
  var round: int <- copy 0
  {
    var start: int <- copy 0
    {
      encrypt-block &key, data, start
      increment key[12]
      start <- add 64
      loop-if start < Size
    }
    round <- increment
    loop-if round < 800
  }
  var last: int <- word-at data, 400
  print last, "\n"
  return 0
}

fn encrypt-block key: (addr array int), data: (addr array byte), start: int {
  var x: (array int 16)
  var i: int <- copy 0
  {
    var word: int <- copy key[i]
    copy-to x[i], word
    i <- increment
    loop-if i < 16
  }
  var round: int <- copy 0
  {
    quarter-round &x, 0, 4, 8, 12
    quarter-round &x, 1, 5, 9, 13
    quarter-round &x, 2, 6, 10, 14
    quarter-round &x, 3, 7, 11, 15
    quarter-round &x, 0, 5, 10, 15
    quarter-round &x, 1, 6, 11, 12
    quarter-round &x, 2, 7, 8, 13
    quarter-round &x, 3, 4, 9, 14
    round <- increment
    loop-if round < 10
  }
  var position: int <- copy start
  i <- copy 0
  {
    var mask: int <- copy x[i]
    mask <- add key[i]
    var word: int <- word-at data, position
    word <- xor mask
    set-word data, position, word
    position <- add 4
    i <- increment
    loop-if i < 16
  }
}

fn quarter-round x: (addr array int), a: int, b: int, c: int, d: int {
  stir x, a, b, d, 16
  stir x, c, d, b, 12
  stir x, a, b, d, 8
  stir x, c, d, b, 7
}

fn stir x: (addr array int), sum: int, addend: int, turned: int, count: int {
  var word: int <- copy x[sum]
  word <- add x[addend]
  copy-to x[sum], word
  word <- xor x[turned]
  var rest: int <- copy 32
  rest <- subtract count
  var low: int <- copy word
  low <- shift-right rest
  word <- shift-left count
  word <- or low
  copy-to x[turned], word
}

fn word-at data: (addr array byte), start: int -> _: int {
  var word: int <- copy 0
  var position: int <- copy start
  var shift: int <- copy 0
  {
    var part: byte <- copy-byte data[position]
    var part: int <- copy part
    part <- shift-left shift
    word <- or part
    position <- increment
    shift <- add 8
    loop-if shift < 32
  }
  return word
}

fn set-word data: (addr array byte), start: int, word: int {
  var position: int <- copy start
  var shift: int <- copy 0
  {
    var part: int <- copy word
    part <- shift-right shift
    copy-byte-to data[position], part
    position <- increment
    shift <- add 8
    loop-if shift < 32
  }
}
