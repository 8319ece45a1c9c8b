fn check-buffer-holds buffer: (addr byte-buffer), expected: (addr array byte), message: (addr array byte) {
  var storage: (handle array byte)
  buffer-to-string buffer, &storage
  check-strings-equal storage, expected, message
}

fn test-buffer-appends-in-order {
  var buffer: byte-buffer
  check-buffer-holds &buffer, "", "a new buffer is empty"
  put-string &buffer, "ab"
  put-byte &buffer, 'c'
  put-range &buffer, "-de-", 1, 3
  put-little-endian &buffer, 0x686766, 2
  put-buffer &buffer, &buffer
  check-buffer-holds &buffer, "abcdefgabcdefg", "each piece follows the last"
}

fn test-buffer-keeps-its-bytes-as-it-grows {
  var buffer: byte-buffer
  put-string &buffer, "first"
  {
    put-byte &buffer, '.'
    put-string &buffer, "..."
    loop-if buffer.size < 100000
  }
  copy-to buffer.size, 7
  check-buffer-holds &buffer, "first..", "the start is as it was"
}

fn test-put-decimal {
  var buffer: byte-buffer
  put-decimal &buffer, 0
  put-decimal &buffer, -9
  put-decimal &buffer, -10
  put-byte &buffer, ' '
  put-decimal &buffer, 0x7fffffff
  put-decimal &buffer, 0x80000000
  check-buffer-holds &buffer, "0-9-10 2147483647-2147483648", "both signs and both extremes"
}

fn test-put-hex {
  var buffer: byte-buffer
  put-hex &buffer, 0, 1
  put-byte &buffer, ' '
  put-hex &buffer, 0xa, 4
  put-byte &buffer, ' '
  put-hex &buffer, -2, 2
  check-buffer-holds &buffer, "0 000a fffffffe", "padded, but never cut"
}
