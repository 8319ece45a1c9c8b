fn check-subx-line-kind line: (addr array byte), expected: int {
  var kind: int, first: int, word-end: int, next: int <- classify-subx-line line, 0
  check-ints-equal kind, expected, line
}

fn test-a-line-of-subx-is-known-by-its-first-word {
  check-subx-line-kind "  # start:\n", Line-empty
  check-subx-line-kind "== code 0x09000000\n", Line-code-header
  check-subx-line-kind "== codes\n", Line-data-header
  check-subx-line-kind "start:  # here\n", Line-label
  check-subx-line-kind "\"a b\":\n", Line-other
}
