# Counts the places where short patterns occur in a text of eight letters, trying each place in turn.

fn main -> _: int {
  var storage: (handle array byte)
  populate &storage, 100000
  var text: (addr array byte) <- copy storage
  fill text
  var total: int <- copy 0
  var round: int <- copy 0
  {
    break-if round >= 100
    var count: int <- occurrences text, "abc"
    total <- add count
    count <- occurrences text, "hedge"
    total <- add count
    count <- occurrences text, "badface"
    total <- add count
    round <- increment
    loop
  }
  print total, "\n"
  return 0
}

fn fill text: (addr array byte) {
  var size: int <- length text
  var state: int <- copy 1
  var i: int <- copy 0
  {
    break-if i >= size
    state <- multiply 0x19660d
    state <- add 0x3c6ef35f
    var letter: int <- copy state
    letter <- shift-right 29
    letter <- add 'a'
    copy-byte-to text[i], letter
    i <- increment
    loop
  }
}

fn occurrences text: (addr array byte), pattern: (addr array byte) -> _: int {
  var last: int <- length text
  var size: int <- length pattern
  last <- subtract size
  var count: int <- copy 0
  var start: int <- copy 0
  {
    break-if start > last
    var found?: boolean <- matches? text, start, pattern
    {
      break-unless found?
      count <- increment
    }
    start <- increment
    loop
  }
  return count
}

fn matches? text: (addr array byte), start: int, pattern: (addr array byte) -> _: boolean {
  var size: int <- length pattern
  var i: int <- copy 0
  {
    break-if i >= size
    var position: int <- copy start
    position <- add i
    var wanted: byte <- copy-byte pattern[i]
    i <- increment
    loop-if text[position] = wanted
    return 0/false
  }
  return 1/true
}
