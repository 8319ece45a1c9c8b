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

fn check-subx-names line: (addr array byte), expected: (addr array byte) {
  var storage: byte-buffer
  var found: (addr byte-buffer) <- address storage
  var size: int <- length line
  var from: int <- copy 0
  {
    var start: int, end: int, next: int <- next-subx-name line, from, size
    break-if start = Not-found
    put-range found, line, start, end
    put-byte found, ';'
    from <- copy next
    loop
  }
  check-buffer-holds found, expected, line
}

fn test-names-are-found-inside-sugar {
  check-subx-names "(write *Screen Newline)", "write;Screen;Newline;"
  check-subx-names "e8/call stop/disp32", "e8;stop;"
}

fn test-strings-and-comments-name-nothing {
  check-subx-names "(write \"a \\\" b\" Last) # not this", "write;Last;"
}
