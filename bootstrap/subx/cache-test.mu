fn test-a-repeated-jump-gets-its-own-distance {
  check-code "eb Entry/disp8\neb Entry/disp8", "eb fe eb fc"
}

fn test-a-repeated-break-belongs-to-its-own-block {
  check-code "{\neb break/disp8\n90\n}\n{\neb break/disp8\n}", "eb 01 90 eb 00"
}

fn test-a-repeated-string-gets-its-own-copy {
  check-segment "data", "68 \"a\"/imm32\n68 \"a\"/imm32", "01 00 00 00 61 01 00 00 00 61"
}

fn test-a-line-of-code-means-something-else-as-data {
  check-segment "data", "8b 1/r32 3/mod 2/rm32\n== data\n8b 1/r32 3/mod 2/rm32", "8b 01 03 02"
}
