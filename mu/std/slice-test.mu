# Tests of slices and tokens.

fn test-words-lie-between-any-white-space {
  var in: (stream byte 32)
  write &in, " a#\t\r\nb\x01\x0b\xff # c d\n#e"
  check-next-word &in, "a#"
  check-next-word &in, "b\x01\x0b\xff"
  check-next-word &in, "# c d"
  check-next-word &in, "#e"
  check-next-word &in, 0/null
}

fn check-next-word in: (addr stream byte), expected: (addr array byte) {
  var slice: slice
  next-word in, &slice
  var equal?: boolean <- slice-equal? &slice, expected
  check equal?, expected
}

fn test-an-unfinished-string-ends-with-the-stream {
  var storage: (stream byte 8)
  var word: slice
  write &storage, "\"a b\\"
  next-word-or-string &storage, &word
  var whole?: boolean <- slice-equal? &word, "\"a b\\"
  check whole?, "word"
  skip-string &storage
  next-word-or-string &storage, &word
  var empty?: boolean <- slice-empty? &word
  check empty?, "nothing is left"
}

fn test-a-backwards-range-has-no-tokens {
  var text: (addr array byte) <- copy "a/b"
  var word: slice
  next-token-from-slice &text[2], &text[0], '/', &word
  var empty?: boolean <- slice-empty? &word
  check empty?, "token"
}
