# What the assembler's tests share. Refusals end the process, so tests/e2e/self_hosted_subx.rs checks those.

# Assembles `lines` after an `Entry` label, and checks the segment's bytes, written in hex.
fn check-segment name: (addr array byte), lines: (addr array byte), expected: (addr array byte) {
  var assembler: assembler
  add-source &assembler.sources, "start", "== code 0x09000000\n== data 0x0a000000\n== code\nEntry:"
  add-source &assembler.sources, "test", lines
  var image: byte-buffer
  assemble-program &assembler, &image

  var number: int <- find-segment &assembler, name
  var hex: byte-buffer
  var offset: int <- copy assembler.segments[number].file-offset
  var end: int <- copy offset
  end <- add assembler.segments[number].file-size
  {
    put-hex &hex, image.bytes[offset], 2
    offset <- increment
    break-if offset >= end
    put-string &hex, " "
    loop
  }
  check-buffer-holds &hex, expected, lines
}

fn check-code lines: (addr array byte), expected: (addr array byte) {
  check-segment "code", lines, expected
}

fn test-comments-and-blanks-make-nothing {
  check-code "#@ 12 | a mark\n\n\t40/a#b\t. # 41\r\n", "40"
}
