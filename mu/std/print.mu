# What `print` calls. Each `__text-of-` function gives the address and the size of an item's text,
# which lasts until the next of them is called.

# An empty stream that is part of the executable, with room for any number.
sig __text-room -> _: (addr stream byte)

fn __text-of-string text: (addr array byte) -> _: int, _: int {
  {
    break-if text != 0
    return 0, 0
  }
  var start: int <- __data text
  var size: int <- length text
  return start, size
}

fn __text-of-stream bytes: (addr stream byte) -> _: int, _: int {
  {
    break-if bytes != 0
    return 0, 0
  }
  var start: int <- __unread bytes
  var size: int <- __unread-size bytes
  return start, size
}

fn __text-of-slice text: (addr slice) -> _: int, _: int {
  var start: int, size: int <- __slice-bytes text
  return start, size
}

fn __text-of-int n: int -> _: int, _: int {
  var room: (addr stream byte) <- __text-room
  var data: int <- __stream-data room
  var digits: (addr __digits) <- copy data
  var start: int, size: int <- __format-decimal n, digits
  return start, size
}

fn __text-of-boolean truth?: boolean -> _: int, _: int {
  var word: (addr array byte) <- copy "true"
  {
    break-if truth?
    word <- copy "false"
  }
  var start: int, size: int <- __text-of-string word
  return start, size
}

fn __text-of-byte raw: byte -> _: int, _: int {
  var room: (addr stream byte) <- __text-room
  append-byte room, raw
  var start: int <- __stream-data room
  return start, 1
}

fn __text-of-code-point letter: code-point -> _: int, _: int {
  var packed: code-point-utf8 <- to-utf8 letter
  var start: int, size: int <- __text-of-code-point-utf8 packed
  return start, size
}

fn __text-of-code-point-utf8 letter: code-point-utf8 -> _: int, _: int {
  var room: (addr stream byte) <- __text-room
  write-code-point-utf8 room, letter
  var start: int, size: int <- __text-of-stream room
  return start, size
}

fn __text-of-float x: float -> _: int, _: int {
  var room: (addr stream byte) <- __text-room
  var bits: int <- reinterpret x
  __write-shortest-float room, bits
  var start: int, size: int <- __text-of-stream room
  return start, size
}

# Where `print-to` writes, given the addr of a stream's handle.
fn __append-bytes out: (addr handle stream byte), from: int, size: int {
  reserve-stream out, size
  __write-bytes *out, from, size
}
