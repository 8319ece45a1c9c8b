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
  var word: slice
  write-int32-decimal &storage, n
  write &storage, " "
  write-int32-hex &storage, n
  next-word &storage, &word
  var parsed: int <- parse-decimal-int-from-slice &word
  check-ints-equal parsed, n, "decimal"
  next-word &storage, &word
  parsed <- parse-hex-int-from-slice &word
  check-ints-equal parsed, n, "hex"
}

fn test-hex-bits-outside-a-word {
  var storage: (stream byte 16)
  write-int32-hex-bits &storage, 0x1234abcd, -4
  write-int32-hex-bits &storage, 0x1234abcd, 1000
  check-stream-equal &storage, "1234abcd", "digits"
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
  var word: slice
  write &storage, text
  next-word &storage, &word
  var hex?: boolean <- hex-int? &word
  var difference: boolean <- copy hex?
  difference <- xor expected?
  check-not difference, text
}
