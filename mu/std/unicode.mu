# Unicode.
#
# A `code-point` is a character's number. A `code-point-utf8` is its UTF-8 bytes in one
# word, the first byte lowest: the euro sign is 0x20ac and 0x00ac82e2.
#
# Text that is not UTF-8 loses nothing. A byte that starts no sequence, or a sequence that is cut
# short, comes back as it is, and what follows it is read as usual.

# Encodes a code point. One above 0x1fffff is a run-time error.
fn to-utf8 letter: code-point -> _: code-point-utf8 {
  var rest: int <- copy letter
  {
    break-if rest u<= 0x1fffff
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

# Takes the next character, or gives -1 at the end.
fn read-code-point-utf8 in: (addr stream byte) -> _: code-point-utf8 {
  var header: (addr __stream) <- copy in
  {
    break-if header = 0
    var start: int <- copy header.read
    break-if start >= header.write
    var data: int <- copy header
    data <- add __Stream-header-size
    start <- add data
    var here: (addr byte) <- copy start
    var lead: byte <- copy-byte *here
    {
      break-if lead >= 0xc0
      increment header.read
      var single: code-point-utf8 <- copy lead
      return single
    }
    var end: int <- copy data
    end <- add header.write
    var letter: code-point-utf8, after: int <- __decode start, end
    after <- subtract data
    copy-to header.read, after
    return letter
  }
  return End-of-input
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

# How many bytes follow `lead` in a whole sequence.
fn __trailer-count lead: int -> _: int {
  {
    break-if lead < 0xc0
    break-if lead >= 0xf8
    {
      break-if lead >= 0xe0
      return 1
    }
    {
      break-if lead >= 0xf0
      return 2
    }
    return 3
  }
  return 0
}

# The top two bits of every byte of a sequence but the first.
const __Trailer-mark 0x80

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
  var after: int <- copy start
  after <- increment
  {
    break-if lead >= 0xc0
    var single: code-point-utf8 <- copy lead
    return single, after
  }
  var trailers: int <- __trailer-count lead
  {
    break-if trailers = 0
    break-if after = end
    var mark: int <- __byte-at after
    mark <- and 0xc0
    break-if mark != __Trailer-mark
    after <- increment
    trailers <- decrement
    loop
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
