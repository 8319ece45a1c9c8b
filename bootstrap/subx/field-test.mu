fn test-data-words-are-bytes-unless-they-say-otherwise {
  check-segment "data", "== data\nFF -1 0x65/e 1/imm16 -2/imm32", "ff ff 65 01 00 fe ff ff ff"
}

fn test-bytes-in-code-are-not-checked {
  check-code "bytes d6 0f", "d6 0f"
}

fn test-the-extremes-of-a-kind-fit {
  check-code "68 -80000000/imm32\n68 0xffffffff/imm32", "68 00 00 00 80 68 ff ff ff ff"
}
