# Tests of encoding and decoding UTF-8.

fn test-to-utf8-at-each-change-of-length {
  check-utf8 0x7f, 0x7f
  check-utf8 0x80, 0x80c2
  check-utf8 0x7ff, 0xbfdf
  check-utf8 0x800, 0x80a0e0
  check-utf8 0xffff, 0xbfbfef
  check-utf8 0x10000, 0x808090f0
  check-utf8 0x1fffff, 0xbfbfbff7
}

fn test-a-byte-that-starts-no-sequence-comes-back-as-it-is {
  var storage: (stream byte 8)
  write &storage, "\x80\xffé"
  check-next &storage, 0x80
  check-next &storage, 0xff
  check-next &storage, 0xa9c3
  check-next &storage, -1/end
}

fn test-a-file-gives-whole-characters {
  var storage: (handle buffered-file)
  populate-buffered-file-containing "a€", &storage
  var file: (addr buffered-file) <- lookup storage
  var letter: code-point-utf8 <- read-code-point-utf8-buffered file
  check-letter letter, 'a'
  letter <- read-code-point-utf8-buffered file
  check-letter letter, 0xac82e2
  letter <- read-code-point-utf8-buffered file
  check-letter letter, -1/end
}

fn check-utf8 letter: code-point, expected: int {
  var encoded: code-point-utf8 <- to-utf8 letter
  var storage: (stream byte 4)
  write-code-point-utf8 &storage, encoded
  check-next &storage, expected
}

fn check-next in: (addr stream byte), expected: int {
  var letter: code-point-utf8 <- read-code-point-utf8 in
  check-letter letter, expected
}

fn check-letter letter: code-point-utf8, expected: int {
  var actual: int <- copy letter
  check-ints-equal actual, expected, "encoding"
}

fn test-a-bad-sequence-leaves-what-follows {
  var in: (stream byte 16)
  write &in, "\xe9\n\xfc\xe2\x82é\xf0\x9f"
  check-next &in, 0xe9
  check-next &in, '\n'
  check-next &in, 0xfc
  check-next &in, 0x82e2
  check-next &in, 0xa9c3
  check-next &in, 0x9ff0
  check-next &in, -1/end
}

fn test-a-bad-sequence-in-a-file-leaves-what-follows {
  var storage: (handle buffered-file)
  populate-buffered-file-containing "\xe2\x82a\xe2", &storage
  var file: (addr buffered-file) <- lookup storage
  var letter: code-point-utf8 <- read-code-point-utf8-buffered file
  check-letter letter, 0x82e2
  letter <- read-code-point-utf8-buffered file
  check-letter letter, 'a'
  letter <- read-code-point-utf8-buffered file
  check-letter letter, 0xe2
}
