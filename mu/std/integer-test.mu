# Tests of writing and parsing integers.

fn test-text-parses-back-to-the-same-number {
  var n: int <- copy 0x80000000
  var count: int <- copy 0
  {
    check-round-trip n
    n <- multiply 1664525
    n <- add 1013904223
    var small: int <- copy n
    small <- shift-right-signed count
    check-round-trip small
    count <- increment
    loop-if count < 200
  }
}

fn check-round-trip n: int {
  var storage: (stream byte 32)
  var text: (addr stream byte) <- address storage
  var word-storage: slice
  var word: (addr slice) <- address word-storage
  write-int32-decimal text, n
  write text, " "
  write-int32-hex text, n
  next-word text, word
  var parsed: int <- parse-decimal-int-from-slice word
  check-ints-equal parsed, n, "decimal"
  next-word text, word
  parsed <- parse-hex-int-from-slice word
  check-ints-equal parsed, n, "hex"
}

fn test-hex-bits-outside-a-word {
  var storage: (stream byte 16)
  var text: (addr stream byte) <- address storage
  write-int32-hex-bits text, 0x1234abcd, -4
  write-int32-hex-bits text, 0x1234abcd, 1000
  check-stream-equal text, "1234abcd", "digits"
}

fn test-which-words-are-hex {
  check-hex "-0x1f", 1/true
  check-hex "0x", 1/true
  check-hex "", 0/false
  check-hex "1F", 0/false
  check-hex "0x-1", 0/false
}

fn check-hex text: (addr array byte), expected?: boolean {
  var storage: (stream byte 16)
  var in: (addr stream byte) <- address storage
  var word-storage: slice
  var word: (addr slice) <- address word-storage
  write in, text
  next-word in, word
  var hex?: boolean <- hex-int? word
  var difference: boolean <- copy hex?
  difference <- xor expected?
  check-not difference, text
}
