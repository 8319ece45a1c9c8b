# Helpers for programs that read SubX.
#
# A word is a datum and then metadata, each part after a `/`.

# Whether any part of `word` after the first is `wanted`.
fn has-metadata? word: (addr slice), wanted: (addr array byte) -> _: boolean {
  var range: (addr __slice) <- copy word
  var next: int <- __skip-matching range.start, range.end, '/'
  next <- __skip-not-matching next, range.end, '/'
  {
    var start: int <- __skip-matching next, range.end, '/'
    next <- __skip-not-matching start, range.end, '/'
    var size: int <- __distance start, next
    break-if size = 0
    var equal?: boolean <- __bytes-equal-string? start, size, wanted
    loop-unless equal?
    return 1/true
  }
  return 0/false
}

# Whether a datum is a name: not empty, not two bytes long, and starting with neither `-` nor a digit.
fn valid-name? datum: (addr slice) -> _: boolean {
  var start: int, size: int <- __slice-bytes datum
  {
    break-if size = 0
    break-if size = 2
    var first: int <- __byte-at start
    break-if first = '-'
    first <- subtract '0'
    break-if first u< 10
    return 1/true
  }
  return 0/false
}

# Whether `word` ends in a colon.
fn label? word: (addr slice) -> _: boolean {
  var last: int, size: int <- __slice-bytes word
  {
    break-if size = 0
    last <- add size
    last <- decrement
    var letter: int <- __byte-at last
    break-if letter != ':'
    return 1/true
  }
  return 0/false
}

# How many bytes `word` stands for: 4 with `imm32` or `disp32`, 2 with `imm16` or `disp16`, or else 1.
fn compute-width word: (addr array byte) -> _: int {
  var __slice: __slice
  var range: (addr __slice) <- copy &__slice
  var start: int <- __data word
  var end: int <- __end word
  copy-to range.start, start
  copy-to range.end, end
  var whole: (addr slice) <- copy range
  var width: int <- compute-width-of-slice whole
  return width
}

# Like `compute-width`, for a slice.
fn compute-width-of-slice word: (addr slice) -> _: int {
  {
    var wide?: boolean <- __has-either? word, "imm32", "disp32"
    break-unless wide?
    return 4
  }
  {
    var half?: boolean <- __has-either? word, "imm16", "disp16"
    break-unless half?
    return 2
  }
  return 1
}

# Writes `width` bytes of `n` in hex, lowest first, with a space after each.
fn emit-hex out: (addr buffered-file), n: int, width: int {
  break-if width <= 0
  write-byte-hex-buffered out, n
  write-buffered out, " "
  shift-right n, 8
  decrement width
  loop
}

# Writes each byte of `bytes` in hex, with a space after it.
fn emit-hex-array out: (addr buffered-file), bytes: (addr array byte) {
  var next: int <- __data bytes
  var end: int <- __end bytes
  {
    break-if next = end
    var n: int <- __byte-at next
    emit-hex out, n, 1
    next <- increment
    loop
  }
}

# Writes `word` and a space if its datum is a name, and otherwise its number as `emit-hex` does.
fn emit out: (addr buffered-file), word: (addr slice), width: int {
  var range: (addr __slice) <- copy word
  var slice: slice
  __next-token-between range.start, range.end, '/', &slice
  {
    var name?: boolean <- valid-name? &slice
    break-unless name?
    write-slice-buffered out, word
    write-buffered out, " "
    return
  }
  var n: int <- parse-hex-int-from-slice &slice
  emit-hex out, n, width
}

fn __has-either? word: (addr slice), first: (addr array byte), second: (addr array byte) -> _: boolean {
  var found?: boolean <- has-metadata? word, first
  {
    break-if found?
    found? <- has-metadata? word, second
  }
  return found?
}
