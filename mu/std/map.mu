# Hash maps from strings or ints to ints.
#
# A map that is all zeros, as any new variable is, is empty; it grows and shrinks as needed.
# Entries are numbered from 0 in the order they were added, except that removing one gives its
# number to the last. To map to records, keep them in an array and map to their positions.

# A map from strings to ints. It keeps its own copy of each key.
type string-map {
  table: __map
}

# A map from ints to ints.
type int-map {
  table: __map
}

# The value for `key` and true, or 0 and false.
fn string-map-get map: (addr string-map), key: (addr array byte) -> _: int, _: boolean {
  var start: int, size: int <- __string-bytes key
  var value: int, found?: boolean <- __get-by-text map, start, size
  return value, found?
}

# Like `string-map-get`, with a slice as the key.
fn string-map-get-slice map: (addr string-map), key: (addr slice) -> _: int, _: boolean {
  var start: int, size: int <- __slice-bytes key
  var value: int, found?: boolean <- __get-by-text map, start, size
  return value, found?
}

# Sets the value for `key`.
fn string-map-put map: (addr string-map), key: (addr array byte), value: int {
  var start: int, size: int <- __string-bytes key
  __put-by-text map, start, size, value
}

# Like `string-map-put`, with a slice as the key.
fn string-map-put-slice map: (addr string-map), key: (addr slice), value: int {
  var start: int, size: int <- __slice-bytes key
  __put-by-text map, start, size, value
}

# Removes `key`, if it is there.
fn string-map-remove map: (addr string-map), key: (addr array byte) {
  var start: int, size: int <- __string-bytes key
  __remove-by-text map, start, size
}

# Like `string-map-remove`, with a slice as the key.
fn string-map-remove-slice map: (addr string-map), key: (addr slice) {
  var start: int, size: int <- __slice-bytes key
  __remove-by-text map, start, size
}

# How many entries there are.
fn string-map-size map: (addr string-map) -> _: int {
  return map.table.count
}

# Points `key` at a copy of the key of the entry numbered `position`, and returns its value.
fn string-map-entry map: (addr string-map), position: int, key: (addr handle array byte) -> _: int {
  __check-entry &map.table, position
  var entry: (addr __entry) <- copy &map.table.entries[position]
  copy-array-object entry.text, key
  return entry.value
}

# The value for `key` and true, or 0 and false.
fn int-map-get map: (addr int-map), key: int -> _: int, _: boolean {
  var value: int, found?: boolean <- __map-get &map.table, key, 0, __No-text
  return value, found?
}

# Sets the value for `key`.
fn int-map-put map: (addr int-map), key: int, value: int {
  __map-put &map.table, key, 0, __No-text, value
}

# Removes `key`, if it is there.
fn int-map-remove map: (addr int-map), key: int {
  __map-remove &map.table, key, 0, __No-text
}

# How many entries there are.
fn int-map-size map: (addr int-map) -> _: int {
  return map.table.count
}

# The key and the value of the entry numbered `position`.
fn int-map-entry map: (addr int-map), position: int -> _: int, _: int {
  __check-entry &map.table, position
  return map.table.entries[position].code, map.table.entries[position].value
}

# There are as many buckets as there is room for entries. Each bucket starts a chain.
# A link is the number of an entry plus 1, or 0 at the end of the chain.
type __map {
  count: int
  shift: int
  buckets: (handle array int)
  entries: (handle array __entry)
}

# `code` is an int key itself, or the hash of a string key.
type __entry {
  code: int
  text: (handle array byte)
  value: int
  next: int
}

# In place of the size of a string key.
const __No-text -1

const __Least-map-capacity 8

fn __get-by-text map: (addr string-map), start: int, size: int -> _: int, _: boolean {
  var code: int <- __hash-bytes start, size
  var value: int, found?: boolean <- __map-get &map.table, code, start, size
  return value, found?
}

fn __put-by-text map: (addr string-map), start: int, size: int, value: int {
  var code: int <- __hash-bytes start, size
  __map-put &map.table, code, start, size, value
}

fn __remove-by-text map: (addr string-map), start: int, size: int {
  var code: int <- __hash-bytes start, size
  __map-remove &map.table, code, start, size
}

# Takes a word at a time. The last may overlap the one before.
fn __hash-bytes start: int, size: int -> _: int {
  var hash: int <- copy size
  var next: int <- copy start
  var end: int <- copy start
  end <- add size
  {
    break-if size < 4
    end <- subtract 4
    {
      {
        break-if next u< end
        next <- copy end
      }
      var word: (addr int) <- copy next
      hash <- xor *word
      hash <- multiply 0x85ebca6b
      # A product's high bits tell most, and the next product would lose them.
      var high: int <- copy hash
      high <- shift-right 15
      hash <- xor high
      break-if next = end
      next <- add 4
      loop
    }
    return hash
  }
  {
    break-if next = end
    var here: (addr byte) <- copy next
    var letter: byte <- copy-byte *here
    hash <- shift-left 8
    hash <- or letter
    next <- increment
    loop
  }
  return hash
}

# The high bits of a product with the golden ratio depend on every bit of the code.
fn __bucket table: (addr __map), code: int -> _: int {
  var position: int <- copy code
  position <- multiply 0x9e3779b1
  position <- shift-right table.shift
  return position
}

fn __check-entry table: (addr __map), position: int {
  break-if position u< table.count
  __fail "there is no entry %d in a map of size %d", position, table.count
}

# The entry with this key and its number, or null and -1.
fn __map-find table: (addr __map), code: int, start: int, size: int -> _: (addr __entry), _: int {
  {
    break-if table.count = 0
    var position: int <- __bucket table, code
    var link: (addr int) <- copy &table.buckets[position]
    var entries: (addr array __entry) <- lookup table.entries
    {
      position <- copy *link
      position <- decrement
      break-if position < 0
      var entry: (addr __entry) <- copy &entries[position]
      link <- copy &entry.next
      loop-if entry.code != code
      {
        break-if size != __No-text
        return entry, position
      }
      var equal?: boolean <- __bytes-equal-string? start, size, entry.text
      loop-unless equal?
      return entry, position
    }
  }
  return 0, -1
}

fn __map-get table: (addr __map), code: int, start: int, size: int -> _: int, _: boolean {
  var entry: (addr __entry), position: int <- __map-find table, code, start, size
  {
    break-if entry != 0
    return 0, 0/false
  }
  return entry.value, 1/true
}

fn __map-put table: (addr __map), code: int, start: int, size: int, value: int {
  var entry: (addr __entry), position: int <- __map-find table, code, start, size
  {
    break-if entry != 0
    entry <- __map-add table, code, start, size
  }
  copy-to entry.value, value
}

fn __map-add table: (addr __map), code: int, start: int, size: int -> _: (addr __entry) {
  __map-make-room table
  var position: int <- copy table.count
  increment table.count
  var entry: (addr __entry) <- copy &table.entries[position]
  copy-to entry.code, code
  {
    break-if size = __No-text
    __copy-to-array start, size, &entry.text
  }
  __map-link table, position
  return entry
}

fn __map-make-room table: (addr __map) {
  var entries: (addr array __entry) <- lookup table.entries
  {
    break-if entries != 0
    copy-to table.shift, 29/all-but-three-bits
    __resize-map table, __Least-map-capacity
    return
  }
  var capacity: int <- length entries
  break-if table.count < capacity
  capacity <- shift-left 1
  decrement table.shift
  __resize-map table, capacity
}

# Halving only at a quarter keeps a series of puts and removes linear.
fn __map-give-back-room table: (addr __map) {
  var capacity: int <- length table.entries
  break-if capacity = __Least-map-capacity
  var quarter: int <- copy capacity
  quarter <- shift-right 2
  break-if table.count > quarter
  capacity <- shift-right 1
  increment table.shift
  __resize-map table, capacity
}

fn __resize-map table: (addr __map), capacity: int {
  var old: (addr array __entry) <- lookup table.entries
  populate &table.entries, capacity
  populate &table.buckets, capacity
  var position: int <- copy 0
  {
    break-if position = table.count
    copy-object &old[position], &table.entries[position]
    __map-link table, position
    position <- increment
    loop
  }
}

# Puts an entry at the start of its chain.
fn __map-link table: (addr __map), position: int {
  var buckets: (addr array int) <- lookup table.buckets
  var entry: (addr __entry) <- copy &table.entries[position]
  var bucket: int <- __bucket table, entry.code
  copy-to entry.next, buckets[bucket]
  copy-to buckets[bucket], position
  increment buckets[bucket]
}

fn __map-unlink table: (addr __map), position: int {
  var buckets: (addr array int) <- lookup table.buckets
  var entries: (addr array __entry) <- lookup table.entries
  var bucket: int <- __bucket table, entries[position].code
  var link: (addr int) <- copy &buckets[bucket]
  {
    var linked: int <- copy *link
    linked <- decrement
    break-if linked = position
    link <- copy &entries[linked].next
    loop
  }
  copy-to *link, entries[position].next
}

fn __map-remove table: (addr __map), code: int, start: int, size: int {
  var hole: (addr __entry), position: int <- __map-find table, code, start, size
  break-if hole = 0
  __map-unlink table, position
  decrement table.count
  var last: int <- copy table.count
  {
    break-if position = last
    __map-unlink table, last
    copy-object &table.entries[last], hole
    __map-link table, position
  }
  clear-object &table.entries[last]
  __map-give-back-room table
}
