# String literals, and the bytes that they stand for.

# Gives the literal at `start` a copy of its own. Returns its offset in the current segment's literals.
fn keep-literal self: (addr assembler), start: int -> _: int {
  check-string-ends-datum self, start
  copy-to self.repeatable?, 0/false
  var offset: int <- copy self.segments[self.current-segment].literals.size
  put-literal &self.segments[self.current-segment].literals, self, start
  return offset
}

fn check-string-ends-datum self: (addr assembler), start: int {
  increment start
  var end: int <- closing-quote self.sources.text.bytes, start
  {
    break-if self.sources.text.bytes[end] = '"'
    refuse-line self, "this string has no closing quote"
  }
  end <- increment
  break-if end = self.word.datum-end
  refuse-word self, "only metadata can follow a string's closing quote"
}

# Appends the size and the bytes of the closed literal whose opening quote is at `start`.
fn put-literal out: (addr byte-buffer), self: (addr assembler), start: int {
  var size-offset: int <- copy out.size
  put-little-endian out, 0, 4
  put-string-bytes out, self, start
  var size: int <- copy out.size
  size <- subtract size-offset
  size <- subtract 4
  store-little-endian out.bytes, size-offset, size, 4
}

fn put-string-bytes out: (addr byte-buffer), self: (addr assembler), start: int {
  increment start
  var end: int <- closing-quote self.sources.text.bytes, start
  {
    var backslash: int <- find-byte self.sources.text.bytes, start, end, '\\'
    put-range out, self.sources.text.bytes, start, backslash
    break-if backslash = end
    var escaped: int, next: int <- decode-subx-escape self.sources.text.bytes, backslash
    {
      break-if escaped != Not-found
      refuse-line self, "the escapes are \\n, \\t, \\r, \\0, \\\", \\\\ and \\xNN"
    }
    put-byte out, escaped
    copy-to start, next
    loop
  }
}
