# Ints of 64 bits.
#
# The sizes of files, positions in them and times do not fit in an `int`.

# A signed number: `high` times 2^32, plus `low` without its sign.
type long-int {
  low: int
  high: int
}

# Sets `out` to `n`.
fn set-long-int out: (addr long-int), n: int {
  copy-to out.low, n
  shift-right-signed n, 31
  copy-to out.high, n
}

# The value and true if it fits in an int, or else 0 and false.
fn long-int-to-int n: (addr long-int) -> _: int, _: boolean {
  var sign: int <- copy n.low
  sign <- shift-right-signed 31
  {
    break-if sign = n.high
    return 0, 0/false
  }
  return n.low, 1/true
}

# Adds an int to `total`.
fn add-to-long-int total: (addr long-int), n: int {
  var high: int <- copy n
  high <- shift-right-signed 31
  __add-words total, n, high
}

# Adds `n` to `total`.
fn add-long-int total: (addr long-int), n: (addr long-int) {
  __add-words total, n.low, n.high
}

# Subtracts `n` from `total`.
fn subtract-long-int total: (addr long-int), n: (addr long-int) {
  var low: int, high: int <- __negated n.low, n.high
  __add-words total, low, high
}

# -1, 0 or 1, as `left` is less than, equal to or greater than `right`.
fn compare-long-ints left: (addr long-int), right: (addr long-int) -> _: int {
  {
    break-if left.high = right.high
    var order: int <- __order left.high, right.high
    return order
  }
  # Flipping the top bits turns an order without sign into one with.
  var ours: int <- copy left.low
  ours <- xor 0x80000000
  var theirs: int <- copy right.low
  theirs <- xor 0x80000000
  var order: int <- __order ours, theirs
  return order
}

# Appends `n` in decimal, in at most 20 bytes.
fn write-long-int out: (addr stream byte), n: (addr long-int) {
  var low: int <- copy n.low
  var high: int <- copy n.high
  {
    break-if high >= 0
    write out, "-"
    low, high <- __negated low, high
  }
  var storage: (array int 20)
  var count: int <- __shift-in-word &storage, 0, high
  count <- __shift-in-word &storage, count, low
  count <- __maximum count, 1
  __write-float-digits out, &storage, count, count
}

fn __add-words total: (addr long-int), low: int, high: int {
  add-to total.high, high
  add-to total.low, low
  break-if-not-carry
  increment total.high
}

fn __negated low: int, high: int -> _: int, _: int {
  not high
  negate low
  {
    break-if low != 0
    increment high
  }
  return low, high
}

# Multiplies decimal digits by 2^32 and adds `word`, half at a time. Returns the new count of digits.
fn __shift-in-word digits: (addr array int), count: int, word: int -> _: int {
  var half: int <- copy word
  half <- shift-right 16
  var new-count: int <- __multiply-digits digits, count, 0x10000, half
  and-with word, 0xffff
  new-count <- __multiply-digits digits, new-count, 0x10000, word
  return new-count
}
