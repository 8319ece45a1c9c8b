fn test-a-literal-is-its-size-and-its-bytes {
  check-segment "data", "68 \"/ #\\n\\\"\\x7F\"/imm32", "06 00 00 00 2f 20 23 0a 22 7f"
}

fn test-literals-follow-the-data-in-the-order-of-their-segments {
  check-segment "data", "== data\n\"d\"/imm32\n== code\n68 \"c\"/imm32", "82 00 00 0a 01 00 00 00 63 01 00 00 00 64"
}
