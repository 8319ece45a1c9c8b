# Tests of slices and tokens.

fn test-words-lie-between-any-white-space {
  var storage: (stream byte 32)
  var in: (addr stream byte) <- address storage
  write in, " a#\t\r\nb\x01\x0b\xff # c d\n#e"
  check-next-word in, "a#"
  check-next-word in, "b\x01\x0b\xff"
  check-next-word in, "# c d"
  check-next-word in, "#e"
  check-next-word in, 0/null
}

fn check-next-word in: (addr stream byte), expected: (addr array byte) {
  var storage: slice
  var word: (addr slice) <- address storage
  next-word in, word
  var equal?: boolean <- slice-equal? word, expected
  check equal?, expected
}

fn test-an-unfinished-string-ends-with-the-stream {
  var storage: (stream byte 8)
  var in: (addr stream byte) <- address storage
  var word-storage: slice
  var word: (addr slice) <- address word-storage
  write in, "\"a b\\"
  next-word-or-string in, word
  var whole?: boolean <- slice-equal? word, "\"a b\\"
  check whole?, "word"
  skip-string in
  next-word-or-string in, word
  var empty?: boolean <- slice-empty? word
  check empty?, "nothing is left"
}

fn test-a-backwards-range-has-no-tokens {
  var text: (addr array byte) <- copy "a/b"
  var first: (addr byte) <- index text, 0
  var last: (addr byte) <- index text, 2
  var word-storage: slice
  var word: (addr slice) <- address word-storage
  next-token-from-slice last, first, '/', word
  var empty?: boolean <- slice-empty? word
  check empty?, "token"
}
