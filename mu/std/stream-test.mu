# Tests of streams, and of growing them.

fn test-write-range-takes-the-middle {
  var storage: (stream byte 8)
  write-range &storage, "harbour", 1, 4
  write-range &storage, "harbour", 7, 7
  check-stream-equal &storage, "arb", "range"
}

fn test-a-stream-can-be-written-to-itself {
  var text: (stream byte 8)
  write &text, "ab\nc"
  read-line &text, &text
  check-stream-equal &text, "ab\ncab\n", "line"
  truncate-stream &text, 4
  write-stream &text, &text
  check-stream-equal &text, "ab\ncc", "unread part"
}

fn test-truncating-pulls-the-read-position-back {
  var storage: (stream byte 8)
  write &storage, "abc"
  skip-next-line &storage
  truncate-stream &storage, 1
  write &storage, "z"
  var next: byte <- read-byte &storage
  check-ints-equal next, 'z', "next byte"
}

fn test-reserve-creates-and-then-grows {
  var storage: (handle stream byte)
  var count: int <- copy 0
  {
    reserve-stream &storage, 3
    var text: (addr stream byte) <- lookup storage
    write text, "abc"
    read-byte text
    count <- increment
    loop-if count < 100000
  }
  var text: (addr stream byte) <- lookup storage
  var size: int <- stream-size text
  check-ints-equal size, 300000, "size"
  var next: byte <- read-byte text
  check-ints-equal next, 'b', "the read position survives"
}

fn test-a-grown-stream-holds-twice-the-elements {
  var storage: (handle stream int)
  populate-stream &storage, 1
  var n: int
  var element: (addr int) <- copy &n
  var numbers: (addr stream int) <- lookup storage
  copy-to n, 7
  write-to-stream numbers, element
  grow-stream &storage
  numbers <- lookup storage
  copy-to n, 9
  write-to-stream numbers, element
  var full?: boolean <- stream-full? numbers
  check full?, "full"
  var result: (handle array int)
  stream-to-array numbers, &result
  check-array-equal result, "7 9", "elements"
}
