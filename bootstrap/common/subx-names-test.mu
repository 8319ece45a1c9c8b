fn check-subx-names line: (addr array byte), expected: (addr array byte) {
  var range: int-vector
  find-subx-names line, 0, &range
  var byte-buffer: byte-buffer
  var next: int <- copy 0
  {
    break-if next = range.count
    var start: int, end: int <- range-at &range, next
    put-range &byte-buffer, line, start, end
    put-byte &byte-buffer, ';'
    next <- add 2
    loop
  }
  check-buffer-holds &byte-buffer, expected, line
}

fn test-names-are-found-inside-sugar {
  check-subx-names "(write *Screen Newline)\n", "write;Screen;Newline;"
  check-subx-names "e8/call stop/disp32\n", "e8;stop;"
  check-subx-names "bytes *(Row-1+ecx<<2) [End - 4]/imm32\n", "Row-1;+;ecx;<<;2;[;End;-;4;];"
}

fn test-strings-and-comments-name-nothing {
  check-subx-names "(write \"a \\\" b\" Last) # not this\n", "write;Last;"
}
