# `sort` and `sort-by`. Both become a call of the library, which is told where the elements and their keys lie.

# `word-count` is 2 for `sort`, and 3 for `sort-by`.
fn check-sort self: (addr program), word-count: int {
  {
    break-if self.word-count = word-count
    refuse-word self, 0, "the statement has the wrong number of words"
  }
  var object: operand
  read-word self, 1, &object
  require-writable self, &object
  var type: int, element-size: int <- require-elements self, &object
  var offset: int <- copy 0
  {
    break-if word-count = 2
    var name: int <- word-name self, 2
    var id: int <- require-field self, &object, type, name
    break-if self.refused?
    type <- copy self.fields[id].type
    offset <- copy self.fields[id].offset
  }
  var key: int <- sort-key self, type
  var header-size: int <- copy object.header-size
  var count: operand
  copy-object &object, &count
  var form: int <- fact self, Name-length, Fact-form
  add-step self, form, element-size, &count, 0, Int-type
  move-to-addr self, &object, 0/false
  var first: int <- copy self.body.operand-count
  keep-operand self, &object
  keep-number self, header-size
  keep-operand self, &count
  keep-number self, element-size
  keep-number self, offset
  keep-number self, key
  add-library-call self, "__sort", first, 0
}

# The types of keys, in the order in which mu/std/sort.mu numbers them.
const Key-types: (array int) {
  Int-type Byte-type Float-type String-type String-handle-type
}

fn sort-key self: (addr program), type: int -> _: int {
  var wanted: int <- flattened self, type
  {
    break-if wanted != Code-point-type
    wanted <- copy Int-type
  }
  var key: int <- length Key-types
  {
    break-if key = 0
    key <- decrement
    loop-if Key-types[key] != wanted
    return key
  }
  refuse-word self, 1, "only ints, floats, bytes and strings can be ordered"
  return 0
}
