# Bounds what string constants add to a program. Each use of one is an array of its own, so a small source
# could ask for gigabytes.

# A literal of up to this many bytes makes a program grow only in proportion to its source.
const Longest-uncounted-string 256
const Most-copied-bytes 0x10000000

# Counts every word of one of the program's Mu files that is the name of a longer one.
fn count-string-constants self: (addr program), file: int {
  break-unless self.has-long-strings?
  var start: int, end: int <- source-range &self.sources, file
  copy-to self.next-line, start
  lines: {
    var more?: boolean <- read-words self, end
    break-unless more?
    var word: int <- copy -1
    {
      word <- increment
      loop-if word = self.word-count, lines
      var name: int <- word-name self, word
      var id: int <- fact self, name, Fact-constant
      loop-if id = Not-found
      var size: int <- counted-size self, id
      add-to self.copied-bytes, size
      loop-if self.copied-bytes <= Most-copied-bytes
      copy-to self.refused?, 0/false
      refuse-word self, word, "the uses of long string constants take more than 256 MiB"
      refuse-long-strings self
    }
  }
}

# The size of the constant's literal as written, if it is a long string, and otherwise 0.
fn counted-size self: (addr program), id: int -> _: int {
  {
    break-if self.constants[id].type != String-type
    var size: int <- copy self.constants[id].word.end
    size <- subtract self.constants[id].word.start
    break-if size <= Longest-uncounted-string
    return size
  }
  return 0
}

# So that none is copied.
fn refuse-long-strings self: (addr program) {
  copy-to self.has-long-strings?, 0/false
  var id: int <- copy self.constant-count
  {
    id <- decrement
    break-if id < 0
    var size: int <- counted-size self, id
    loop-if size = 0
    copy-to self.constants[id].type, Refused-type
    loop
  }
}
