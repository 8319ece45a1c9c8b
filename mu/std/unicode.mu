# Unicode.
#
# A `code-point` is a character's number. A `code-point-utf8` is its UTF-8 bytes in one
# word, the first byte lowest: the euro sign is 0x20ac and 0x00ac82e2.

const __End-of-input -1

# Encodes a code point. One above 0x1fffff is a run-time error.
fn to-utf8 letter: code-point -> _: code-point-utf8 {
  var rest: int <- copy letter
  {
    compare rest, 0x1fffff
    break-if-addr<=
    __fail "code point %d is too large for UTF-8", rest, 0
  }
  # Each trailing byte takes six bits, and costs the lead byte one.
  var packed: code-point-utf8 <- copy 0
  var lead: int <- copy 0
  var lead-limit: int <- copy 0x80
  {
    break-if rest < lead-limit
    var trailer: int <- copy rest
    trailer <- and 0x3f
    trailer <- or 0x80
    packed <- or trailer
    packed <- shift-left 8
    rest <- shift-right 6
    lead <- shift-right 1
    lead <- or 0xc0
    lead-limit <- copy 0x100
    lead-limit <- subtract lead
    lead-limit <- shift-right 1
    loop
  }
  packed <- or lead
  packed <- or rest
  return packed
}

# Takes the next character, or gives 0xffffffff at the end. A byte that starts no
# sequence comes back as it is. Ending inside a sequence is a run-time error.
fn read-code-point-utf8 in: (addr stream byte) -> _: code-point-utf8 {
  var header: (addr __stream) <- copy in
  var position: int <- copy header.read
  {
    break-if position < header.write
    return __End-of-input
  }
  increment header.read
  var start: int <- copy header
  start <- add position
  start <- add __Stream-header-size
  var here: (addr byte) <- copy start
  var lead: byte <- copy-byte *here
  var letter: code-point-utf8 <- copy lead
  {
    break-if letter >= 0xc0
    return letter
  }
  letter <- __finish-code-point in, letter
  return letter
}

# Takes the next character of a file, or gives 0xffffffff at the end.
fn read-code-point-utf8-buffered in: (addr buffered-file) -> _: code-point-utf8 {
  var lead: byte <- read-byte-buffered in
  var letter: code-point-utf8 <- copy lead
  {
    break-if letter >= 0xc0
    return letter
  }
  var trailers: int <- __trailer-count lead
  var shift: int <- copy 0
  {
    break-if trailers = 0
    var next: byte <- read-byte-buffered in
    var trailer: int <- copy next
    shift <- add 8
    trailer <- shift-left shift
    letter <- or trailer
    trailers <- decrement
    loop
  }
  return letter
}

# Appends the bytes of `letter`, at least one.
fn write-code-point-utf8 out: (addr stream byte), letter: code-point-utf8 {
  var rest: int <- copy letter
  {
    append-byte out, rest
    rest <- shift-right 8
    loop-if rest != 0
  }
}

# Takes the bytes that follow `lead`, which has just been read.
fn __finish-code-point in: (addr stream byte), lead: code-point-utf8 -> _: code-point-utf8 {
  var first: int <- copy lead
  var trailers: int <- __trailer-count first
  var start: int <- __consume in, trailers
  var end: int <- copy start
  end <- add trailers
  start <- decrement
  var letter: code-point-utf8 <- __pack start, end
  return letter
}

# How many bytes follow `lead` in its sequence.
fn __trailer-count lead: int -> _: int {
  {
    break-if lead >= 0xc0
    return 0
  }
  {
    break-if lead >= 0xe0
    return 1
  }
  {
    break-if lead >= 0xf0
    return 2
  }
  {
    break-if lead >= 0xf8
    return 3
  }
  {
    break-if lead >= 0xfe
    __fail "byte %d starts a UTF-8 sequence of more than four bytes", lead, 0
  }
  return 0
}

fn __pack start: int, end: int -> _: code-point-utf8 {
  var letter: code-point-utf8 <- copy 0
  {
    break-if end = start
    decrement end
    var here: (addr byte) <- copy end
    var next: byte <- copy-byte *here
    letter <- shift-left 8
    letter <- or next
    loop
  }
  return letter
}

# The character at `start`, cut short at `end`, and the address after it.
fn __decode start: int, end: int -> _: code-point-utf8, _: int {
  var here: (addr byte) <- copy start
  var lead: byte <- copy-byte *here
  {
    break-if lead >= 0xc0
    var single: code-point-utf8 <- copy lead
    increment start
    return single, start
  }
  var after: int <- __trailer-count lead
  after <- add start
  after <- increment
  {
    compare after, end
    break-if-addr<=
    after <- copy end
  }
  var letter: code-point-utf8 <- __pack start, after
  return letter, after
}

fn __skip-code-points start: int, end: int, count: int -> _: int {
  {
    break-if count <= 0
    break-if start = end
    var letter: code-point-utf8, after: int <- __decode start, end
    copy-to start, after
    decrement count
    loop
  }
  return start
}
