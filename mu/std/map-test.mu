# Tests of hash maps.

fn test-a-new-map-is-empty {
  var storage: string-map
  var map: (addr string-map) <- address storage
  string-map-remove map, "absent"
  var value: int, found?: boolean <- string-map-get map, ""
  check-not found?, "found"
}

fn test-string-keys {
  var storage: string-map
  var map: (addr string-map) <- address storage
  string-map-put map, "oak", 1
  string-map-put map, "", 2
  string-map-put map, "elm", 3
  string-map-put map, "elm", 4
  string-map-remove map, "oak"
  var size: int <- string-map-size map
  check-ints-equal size, 2, "size"
  var value: int, found?: boolean <- string-map-get map, ""
  check-ints-equal value, 2, "the empty key"
  var key-storage: (handle array byte)
  var key-handle: (addr handle array byte) <- address key-storage
  value <- string-map-entry map, 0, key-handle
  var key: (addr array byte) <- lookup key-storage
  check-strings-equal key, "elm", "the last entry fills the hole"
  check-ints-equal value, 4, "its latest value"
}

fn test-keys-with-the-same-hash {
  var storage: string-map
  var map: (addr string-map) <- address storage
  string-map-put map, "costarring", 1
  string-map-put map, "liquid", 2
  var value: int, found?: boolean <- string-map-get map, "costarring"
  check-ints-equal value, 1, "first"
}

fn test-a-slice-key-is-copied {
  var storage: string-map
  var map: (addr string-map) <- address storage
  var text-storage: (stream byte 16)
  var text: (addr stream byte) <- address text-storage
  var word-storage: slice
  var word: (addr slice) <- address word-storage
  write text, "fig"
  next-word text, word
  string-map-put-slice map, word, 5
  clear-stream text
  write text, " fig"
  next-word text, word
  var value: int, found?: boolean <- string-map-get-slice map, word
  check-ints-equal value, 5, "value"
}

# Random puts and removes, beside an array that says what the map should hold.
fn test-an-int-map-agrees-with-an-array {
  var storage: int-map
  var map: (addr int-map) <- address storage
  var model: (array int 512)
  var random: int <- copy 1
  var step: int <- copy 1
  {
    random <- multiply 1664525
    random <- add 1013904223
    var position: int <- copy random
    position <- shift-right 23
    var expected: (addr int) <- index model, position
    var key: int <- copy position
    key <- shift-left 23
    var value: int, found?: boolean <- int-map-get map, key
    check-ints-equal value, *expected, "value"
    int-map-put map, key, step
    copy-to *expected, step
    {
      var choice: int <- copy random
      choice <- and 0x3000
      break-if choice != 0
      int-map-remove map, key
      copy-to *expected, 0
    }
    step <- increment
    loop-if step < 20000
  }
  var position: int <- int-map-size map
  {
    position <- decrement
    var key: int, value: int <- int-map-entry map, position
    key <- shift-right 23
    var expected: (addr int) <- index model, key
    check-ints-equal value, *expected, "entry"
    copy-to *expected, 0
    loop-if position > 0
  }
  {
    var missed: (addr int) <- index model, position
    check-ints-equal *missed, 0, "every key has an entry"
    position <- increment
    loop-if position < 512
  }
}
