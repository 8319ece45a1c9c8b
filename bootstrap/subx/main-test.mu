# What the assembler's tests share. Refusals end the process, so tests/e2e/self_hosted_subx.rs checks those.

# Assembles `lines` after an `Entry` label, and checks the segment's bytes, written in hex.
fn check-segment name: (addr array byte), lines: (addr array byte), expected: (addr array byte) {
  var storage: assembler
  var self: (addr assembler) <- address storage
  var sources: (addr source-set) <- get self, sources
  add-source sources, "start", "== code 0x09000000\n== data 0x0a000000\n== code\nEntry:"
  add-source sources, "test", lines
  var image-storage: byte-buffer
  var image: (addr byte-buffer) <- address image-storage
  assemble-program self, image

  var number: int <- find-segment self, name
  var segments: (addr array segment) <- lookup self.segments
  var checked: (addr segment) <- index segments, number
  var bytes: (addr array byte) <- lookup image.bytes
  var hex-storage: byte-buffer
  var hex: (addr byte-buffer) <- address hex-storage
  var offset: int <- copy checked.file-offset
  var end: int <- copy offset
  end <- add checked.file-size
  {
    var next: int <- byte-at bytes, offset
    put-hex hex, next, 2
    offset <- increment
    break-if offset >= end
    put-string hex, " "
    loop
  }
  check-buffer-holds hex, expected, lines
}

fn check-code lines: (addr array byte), expected: (addr array byte) {
  check-segment "code", lines, expected
}

fn test-comments-and-blanks-make-nothing {
  check-code "#@ 12 | a mark\n\n\t40/a#b\t. # 41\r\n", "40"
}
