# Name tables: equal pieces of text get equal ids, dense from 0 in order of first sight.
# What a tool knows about a name therefore goes in an array indexed by id.
# A table keeps its own copy of each name, so names may come from any text.

const Smallest-name-table 64
const Hash-seed 0x811c9dc5
const Hash-multiplier 0x01000193

# The id of the text from `start` up to `end`. A new name's id is the table's old `count`.
fn intern self: (addr name-table), text: (addr array byte), start: int, end: int -> _: int {
  var hash: int <- hash-range text, start, end
  var id: int <- find-hashed-name self, text, start, end, hash
  {
    break-if id != Not-found
    id <- add-name self, text, start, end, hash
  }
  return id
}

fn intern-string self: (addr name-table), name: (addr array byte) -> _: int {
  var size: int <- length name
  var id: int <- intern self, name, 0, size
  return id
}

# The id of the text from `start` up to `end`, or Not-found.
fn find-name self: (addr name-table), text: (addr array byte), start: int, end: int -> _: int {
  var hash: int <- hash-range text, start, end
  var id: int <- find-hashed-name self, text, start, end, hash
  return id
}

fn find-string self: (addr name-table), name: (addr array byte) -> _: int {
  var size: int <- length name
  var id: int <- find-name self, name, 0, size
  return id
}

# Where a name lies in the table's `spellings`: its start and its end.
fn name-range self: (addr name-table), id: int -> _: int, _: int {
  var end: int <- copy self.entries[id].start
  end <- add self.entries[id].size
  return self.entries[id].start, end
}

fn put-name out: (addr byte-buffer), table: (addr name-table), id: int {
  var start: int, end: int <- name-range table, id
  put-range out, table.spellings.bytes, start, end
}

# FNV-1a, with the high bits folded down because only the low ones choose a slot.
fn hash-range text: (addr array byte), start: int, end: int -> _: int {
  var position: int <- copy start
  var hash: int <- copy Hash-seed
  {
    break-if position >= end
    hash <- xor text[position]
    hash <- multiply Hash-multiplier
    position <- increment
    loop
  }
  var high: int <- copy hash
  high <- shift-right 15
  hash <- xor high
  return hash
}

# Like `find-name`, for a caller that already has the text's `hash-range`.
fn find-hashed-name self: (addr name-table), text: (addr array byte), start: int, end: int, hash: int -> _: int {
  var place: int <- copy hash
  var size: int <- copy end
  size <- subtract start
  {
    var mask: int <- copy self.slot-count
    break-if mask = 0
    mask <- decrement
    place <- and mask
    var slot: (addr name-slot) <- copy &self.slots[place]
    place <- increment
    var id: int <- copy slot.id-plus-one
    break-if id = 0
    loop-if slot.hash != hash
    id <- decrement
    loop-if self.entries[id].size != size
    var same?: boolean <- range-equal? self.spellings.bytes, self.entries[id].start, text, start, size
    loop-unless same?
    return id
  }
  return Not-found
}

# Adds a name that the table does not have, and returns its id.
fn add-name self: (addr name-table), text: (addr array byte), start: int, end: int, hash: int -> _: int {
  var id: int <- new-name-id self
  spell-name self, id, text, start, end, hash
  return id
}

# Adds a name under the id that some constant has for it. `intern` hands out only ids above all of these.
fn fix-name-id self: (addr name-table), id: int, name: (addr array byte) {
  {
    break-if id < self.count
    new-name-id self
    loop
  }
  var size: int <- length name
  var hash: int <- hash-range name, 0, size
  spell-name self, id, name, 0, size, hash
}

fn new-name-id self: (addr name-table) -> _: int {
  var id: int <- copy self.count
  {
    var half: int <- copy self.slot-count
    half <- shift-right 1
    break-if id < half
    grow-name-table self
  }
  increment self.count
  return id
}

fn spell-name self: (addr name-table), id: int, text: (addr array byte), start: int, end: int, hash: int {
  copy-to self.entries[id].start, self.spellings.size
  copy-to self.entries[id].size, end
  subtract-from self.entries[id].size, start
  put-range &self.spellings, text, start, end
  increment id
  fill-free-slot self, hash, id
}

fn fill-free-slot self: (addr name-table), hash: int, id-plus-one: int {
  var mask: int <- copy self.slot-count
  mask <- decrement
  var place: int <- copy hash
  {
    place <- and mask
    var slot: (addr name-slot) <- copy &self.slots[place]
    place <- increment
    loop-if slot.id-plus-one != 0
    copy-to slot.hash, hash
    copy-to slot.id-plus-one, id-plus-one
  }
}

fn grow-name-table self: (addr name-table) {
  var old-count: int <- copy self.slot-count
  {
    break-if old-count != 0
    var half: int <- copy Smallest-name-table
    half <- shift-right 1
    populate &self.entries, half
    populate &self.slots, Smallest-name-table
    copy-to self.slot-count, Smallest-name-table
    reserve-bytes &self.spellings, 0
    return
  }
  grow-array &self.entries
  var old-slots: (addr array name-slot) <- copy self.slots
  shift-left self.slot-count, 1
  populate &self.slots, self.slot-count
  var place: int <- copy 0
  {
    break-if place >= old-count
    var old: (addr name-slot) <- copy &old-slots[place]
    place <- increment
    loop-if old.id-plus-one = 0
    fill-free-slot self, old.hash, old.id-plus-one
    loop
  }
}
