# A word is a run of letters and digits. Only ASCII capitals are made small, and
# every character outside ASCII counts as a letter.

fn count-words counts: (addr string-map), text: (addr array byte) {
  var plain: (handle stream byte)
  var size: int <- length text
  populate-stream &plain, size
  var position: int <- copy 0
  {
    break-if position = size
    var simple: int <- simplify text[position]
    append-byte plain, simple
    position <- increment
    loop
  }
  var word: slice
  {
    next-raw-word plain, &word
    var done?: boolean <- slice-empty? &word
    break-if done?
    var count: int, seen?: boolean <- string-map-get-slice counts, &word
    count <- increment
    string-map-put-slice counts, &word, count
    loop
  }
}

# The byte as it stands in a word, or a space if it is no part of one.
fn simplify letter: int -> _: int {
  {
    break-if letter < 0x80
    return letter
  }
  {
    break-if letter < '0'
    break-if letter > '9'
    return letter
  }
  or-with letter, 0x20/lower-case
  {
    break-if letter < 'a'
    break-if letter > 'z'
    return letter
  }
  return ' '
}
