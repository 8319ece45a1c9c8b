# Comparing, searching and copying strings.
#
# A string is an `(addr array byte)`, by convention in UTF-8. Positions count
# bytes, and a range that is not inside its string is a run-time error.

# Whether two strings have the same bytes. Null equals nothing.
fn string-equal? left: (addr array byte), right: (addr array byte) -> _: boolean {
  {
    break-if left = 0
    break-if right = 0
    var size: int <- length left
    var other-size: int <- length right
    break-if size != other-size
    var here: int <- copy left
    here <- add 4
    var there: int <- copy right
    there <- add 4
    var equal?: boolean <- __bytes-equal? here, there, size
    return equal?
  }
  return 0/false
}

# Whether `text` begins with `prefix`. Every string begins with the empty one.
fn string-starts-with? text: (addr array byte), prefix: (addr array byte) -> _: boolean {
  var size: int <- length text
  var start: int <- copy text
  start <- add 4
  var starts?: boolean <- __bytes-start-with? start, size, prefix
  return starts?
}

# Whether the `count` bytes at `left-start` in `left` equal those at `right-start` in `right`.
fn range-equal? left: (addr array byte), left-start: int, right: (addr array byte), right-start: int, count: int -> _: boolean {
  var here: int <- __range left, left-start, count
  var there: int <- __range right, right-start, count
  var equal?: boolean <- __bytes-equal? here, there, count
  return equal?
}

# Copies the `count` bytes at `from-start` in `from` to `to-start` in `to`. The
# ranges may overlap.
fn copy-range from: (addr array byte), from-start: int, to: (addr array byte), to-start: int, count: int {
  var source: int <- __range from, from-start, count
  var target: int <- __range to, to-start, count
  var distance: int <- copy target
  distance <- subtract source
  {
    break-if distance u< count
    __copy-bytes source, target, count
    return
  }
  source <- add count
  target <- add count
  {
    source <- decrement
    target <- decrement
    var old: (addr byte) <- copy source
    var new: (addr byte) <- copy target
    copy-byte-to *new, *old
    decrement count
    loop-if count > 0
  }
}

# The first position from `start` up to `end` that holds `wanted`, or else `end`.
fn find-byte text: (addr array byte), start: int, end: int, wanted: int -> _: int {
  var count: int <- copy end
  count <- subtract start
  var from: int <- __range text, start, count
  var position: int <- __count-until from, count, wanted
  position <- add start
  return position
}

# The address of `count` bytes at `start` in `text`, if they are all inside it.
fn __range text: (addr array byte), start: int, count: int -> _: int {
  var room: int <- length text
  {
    break-if start u> room
    room <- subtract start
    break-if count u> room
    var from: int <- copy text
    from <- add 4
    from <- add start
    return from
  }
  __fail "a range of %d bytes at position %d is out of bounds", count, start
  return 0
}

# Fewer bytes are not worth a call of these two.
const __Shortest-scan 32
sig __skip-other-bytes start: int, size: int, wanted: int -> _/eax: int
sig __skip-equal-bytes first: int, second: int, size: int -> _/eax: int

# How many of `size` bytes come before the first that is `wanted`.
fn __count-until start: int, size: int, wanted: int -> _: int {
  var next: int <- copy start
  var left: int <- copy size
  {
    break-if wanted u<= 0xff
    return size
  }
  {
    break-if left < __Shortest-scan
    var skipped: int <- __skip-other-bytes start, size, wanted
    next <- add skipped
    left <- subtract skipped
  }
  var pattern: int <- copy wanted
  pattern <- multiply 0x01010101
  {
    # A word has a zero byte exactly when (word - 0x01010101) & ~word & 0x80808080 is not 0.
    break-if left < 4
    var word: (addr int) <- copy next
    var difference: int <- copy *word
    difference <- xor pattern
    var borrows: int <- copy difference
    borrows <- subtract 0x01010101
    difference <- not
    borrows <- and difference
    borrows <- and 0x80808080
    break-if borrows != 0
    next <- add 4
    left <- subtract 4
    loop
  }
  pattern <- and 0xff
  {
    break-if left <= 0
    var here: (addr byte) <- copy next
    var letter: byte <- copy-byte *here
    var found: int <- copy letter
    break-if found = pattern
    next <- increment
    left <- decrement
    loop
  }
  next <- subtract start
  return next
}

fn __bytes-equal-string? start: int, size: int, text: (addr array byte) -> _: boolean {
  var text-size: int <- length text
  {
    break-if size = text-size
    return 0/false
  }
  var there: int <- copy text
  there <- add 4
  var equal?: boolean <- __bytes-equal? start, there, size
  return equal?
}

fn __bytes-start-with? start: int, size: int, prefix: (addr array byte) -> _: boolean {
  var prefix-size: int <- length prefix
  {
    break-if prefix-size <= size
    return 0/false
  }
  var there: int <- copy prefix
  there <- add 4
  var equal?: boolean <- __bytes-equal? start, there, prefix-size
  return equal?
}

fn __bytes-equal? first: int, second: int, size: int -> _: boolean {
  var left: int <- copy size
  # The first word, and then the rest from the end. The last of those may overlap the first.
  {
    break-if left < 4
    var our-word: (addr int) <- copy first
    var their-word: (addr int) <- copy second
    {
      break-if *our-word != *their-word
      left <- subtract 4
      {
        break-if left > 0
        return 1/true
      }
      var here: int <- copy first
      here <- add left
      var there: int <- copy second
      there <- add left
      our-word <- copy here
      their-word <- copy there
      loop
    }
    return 0/false
  }
  {
    left <- decrement
    break-if left < 0
    var here: int <- copy first
    here <- add left
    var there: int <- copy second
    there <- add left
    var ours: (addr byte) <- copy here
    var theirs: (addr byte) <- copy there
    var our-byte: byte <- copy-byte *ours
    var their-byte: byte <- copy-byte *theirs
    loop-if our-byte = their-byte
    return 0/false
  }
  return 1/true
}

# How many of `size` bytes are equal, before the first that differs.
fn __count-equal first: int, second: int, size: int -> _: int {
  var here: int <- copy first
  var there: int <- copy second
  var left: int <- copy size
  {
    break-if left < __Shortest-scan
    var skipped: int <- __skip-equal-bytes first, second, size
    here <- add skipped
    there <- add skipped
    left <- subtract skipped
  }
  {
    break-if left < 4
    var our-word: (addr int) <- copy here
    var their-word: (addr int) <- copy there
    break-if *our-word != *their-word
    here <- add 4
    there <- add 4
    left <- subtract 4
    loop
  }
  {
    break-if left <= 0
    var ours: (addr byte) <- copy here
    var theirs: (addr byte) <- copy there
    var our-byte: byte <- copy-byte *ours
    var their-byte: byte <- copy-byte *theirs
    break-if our-byte != their-byte
    here <- increment
    there <- increment
    left <- decrement
    loop
  }
  here <- subtract first
  return here
}

fn __kernel-string-size start: int -> _: int {
  var end: int <- copy start
  {
    var next: (addr byte) <- copy end
    var letter: byte <- copy-byte *next
    break-if letter = 0
    end <- increment
    loop
  }
  end <- subtract start
  return end
}

fn __byte-at position: int -> _: int {
  var here: (addr byte) <- copy position
  var letter: byte <- copy-byte *here
  return letter
}
