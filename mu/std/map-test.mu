# Tests of hash maps.

fn test-a-new-map-is-empty {
  var string-map: string-map
  string-map-remove &string-map, "absent"
  var value: int, found?: boolean <- string-map-get &string-map, ""
  check-not found?, "found"
}

fn test-string-keys {
  var map: string-map
  string-map-put &map, "oak", 1
  string-map-put &map, "", 2
  string-map-put &map, "elm", 3
  string-map-put &map, "elm", 4
  string-map-remove &map, "oak"
  var size: int <- string-map-size &map
  check-ints-equal size, 2, "size"
  var value: int, found?: boolean <- string-map-get &map, ""
  check-ints-equal value, 2, "the empty key"
  var key: (handle array byte)
  value <- string-map-entry &map, 0, &key
  check-strings-equal key, "elm", "the last entry fills the hole"
  check-ints-equal value, 4, "its latest value"
}

fn test-keys-with-the-same-hash {
  var string-map: string-map
  string-map-put &string-map, "himusaga", 1
  string-map-put &string-map, "himisige", 2
  var value: int, found?: boolean <- string-map-get &string-map, "himusaga"
  check-ints-equal value, 1, "first"
}

fn test-a-slice-key-is-copied {
  var string-map: string-map
  var text: (stream byte 16)
  var word: slice
  write &text, "fig"
  next-word &text, &word
  string-map-put-slice &string-map, &word, 5
  clear-stream &text
  write &text, " fig"
  next-word &text, &word
  var value: int, found?: boolean <- string-map-get-slice &string-map, &word
  check-ints-equal value, 5, "value"
}

# Random puts and removes, beside an array that says what the map should hold.
fn test-an-int-map-agrees-with-an-array {
  var int-map: int-map
  var model: (array int 512)
  var random: int <- copy 1
  var step: int <- copy 1
  {
    random <- multiply 1664525
    random <- add 1013904223
    var position: int <- copy random
    position <- shift-right 23
    var key: int <- copy position
    key <- shift-left 23
    var value: int, found?: boolean <- int-map-get &int-map, key
    check-ints-equal value, model[position], "value"
    int-map-put &int-map, key, step
    copy-to model[position], step
    {
      var choice: int <- copy random
      choice <- and 0x3000
      break-if choice != 0
      int-map-remove &int-map, key
      copy-to model[position], 0
    }
    step <- increment
    loop-if step < 20000
  }
  var position: int <- int-map-size &int-map
  {
    position <- decrement
    var key: int, value: int <- int-map-entry &int-map, position
    key <- shift-right 23
    check-ints-equal value, model[key], "entry"
    copy-to model[key], 0
    loop-if position > 0
  }
  {
    check-ints-equal model[position], 0, "every key has an entry"
    position <- increment
    loop-if position < 512
  }
}
