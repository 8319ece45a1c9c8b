# Tests of tokens at the end of their input.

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

fn test-widths-come-from-whole-parts {
  var width: int <- compute-width "a/x/disp32"
  check-ints-equal width, 4, "disp32"
  width <- compute-width "1/imm16"
  check-ints-equal width, 2, "imm16"
  width <- compute-width "imm32/imm32x"
  check-ints-equal width, 1, "neither"
}
