# Splits a line into words, and reads what a single word says: its datum, its kind and its number.
#
# `position` is where reading goes on, and never passes the line's newline. Each call of `next-word`
# leaves its word in `word`.

# Returns false at the end of the line or at a comment.
fn next-word self: (addr assembler) -> _: boolean {
  var found?: boolean <- next-word-before self, ' '
  return found?
}

# Like `next-word`, but the word also ends at `closer`. It is empty if it starts there.
fn next-word-before self: (addr assembler), closer: int -> _: boolean {
  var start: int, datum-end: int, end: int <- find-subx-word self.sources.text.bytes, self.position, closer
  {
    break-if start = Not-found
    copy-to self.word.start, start
    copy-to self.word.initial, self.sources.text.bytes[start]
    copy-to self.word.datum-end, datum-end
    copy-to self.word.end, end
    copy-to self.position, end
    return 1/true
  }
  return 0/false
}

fn word-is? self: (addr assembler), expected: (addr array byte) -> _: boolean {
  var same?: boolean <- range-is? self.sources.text.bytes, self.word.start, self.word.end, expected
  return same?
}

fn word-is-sigil? self: (addr assembler) -> _: boolean {
  {
    break-if self.word.initial = '%'
    break-if self.word.initial = '*'
    return 0/false
  }
  return 1/true
}

fn expect-end-of-line self: (addr assembler) {
  var more?: boolean <- next-word self
  break-unless more?
  refuse-word self, "only a comment can follow this statement"
}

# The one kind that the word's metadata names, or Not-found.
fn word-kind self: (addr assembler) -> _: int {
  var kind: int <- copy Not-found
  var end: int <- copy self.word.datum-end
  {
    break-if end = self.word.end
    var start: int <- copy end
    start <- increment
    end <- piece-end self.sources.text.bytes, start, '/', '/'
    var named: int <- find-name &self.kind-names, self.sources.text.bytes, start, end
    loop-if named = Not-found
    {
      break-if kind = Not-found
      refuse-word self, "this word has two kinds"
    }
    kind <- copy named
    loop
  }
  return kind
}

# Reads hex digits after an optional `0x`. Gives false for anything else, and for more than 32 bits.
fn parse-magnitude text: (addr array byte), start: int, end: int -> _: int, _: boolean {
  {
    var prefixed?: boolean <- range-starts-with? text, start, end, "0x"
    break-unless prefixed?
    add-to start, 2
  }
  var magnitude: int <- copy 0
  {
    break-if start >= end
    var digit: int <- hex-digit-value text[start]
    break-if digit = Not-found
    break-if magnitude u>= 0x10000000
    magnitude <- shift-left 4
    magnitude <- or digit
    increment start
    loop-if start < end
    return magnitude, 1/true
  }
  return 0, 0/false
}

# Refuses the current line, and quotes the latest word.
fn refuse-word self: (addr assembler), message: (addr array byte) {
  fail-on-range &self.sources, self.word.start, self.word.end, message
}

fn refuse-line self: (addr assembler), message: (addr array byte) {
  refuse-at self, self.line-start, message
}

fn refuse-at self: (addr assembler), position: int, message: (addr array byte) {
  fail-at &self.sources, position, message
}
