# Counts pseudo-random keys in a hash table of records, with open addressing and a prime size.

const Size 65521

type entry {
  key: int
  count: int
  last: int
}

fn main -> _: int {
  var storage: (handle array entry)
  populate &storage, Size
  var table: (addr array entry) <- copy storage
  var state: int <- copy 1
  var total: int <- copy 0
  var i: int <- copy 0
  {
    break-if i >= 12000000
    state <- multiply 0x19660d
    state <- add 0x3c6ef35f
    var key: int <- copy state
    key <- shift-right 17
    key <- increment
    var gap: int <- record table, key, i
    total <- add gap
    i <- increment
    loop
  }
  total <- and 0x7fffffff
  print total, "\n"
  return 0
}

fn hash key: int -> _: int {
  var mixed: int <- copy key
  mixed <- multiply 0x9e3779b1
  var high: int <- copy mixed
  high <- shift-right 15
  mixed <- xor high
  mixed <- and 0x7fffffff
  mixed <- remainder Size
  return mixed
}

# Returns how long ago the key was last seen, plus how often.
fn record table: (addr array entry), key: int, now: int -> _: int {
  var position: int <- hash key
  var slot: (addr entry) <- copy &table[position]
  {
    break-if slot.key = key
    break-if slot.key = 0
    position <- increment
    {
      break-if position < Size
      position <- copy 0
    }
    slot <- copy &table[position]
    loop
  }
  var gap: int <- copy now
  gap <- subtract slot.last
  copy-to slot.key, key
  copy-to slot.last, now
  increment slot.count
  gap <- add slot.count
  return gap
}
