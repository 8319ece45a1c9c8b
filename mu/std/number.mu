# Writing integers as text.

# Appends `n` in decimal, with a minus sign if it is negative.
fn write-int32-decimal out: (addr stream byte), n: int {
  var __digits: __digits
  var from: int, size: int <- __format-decimal n, &__digits
  __write-bytes out, from, size
}

# Appends `0x` and eight lower-case hex digits.
fn write-int32-hex out: (addr stream byte), n: int {
  write out, "0x"
  write-int32-hex-bits out, n, 32
}

# Appends a hex digit for every four of the low `bits` bits of `n`, with no prefix.
fn write-int32-hex-bits out: (addr stream byte), n: int, bits: int {
  var __digits: __digits
  var from: int, size: int <- __format-hex n, bits, &__digits
  __write-bytes out, from, size
}

# Puts the text at the end of `digits`, and returns its address and size.
fn __format-decimal n: int, digits: (addr __digits) -> _: int, _: int {
  # The most negative int has no positive twin, so this works below zero.
  var rest: int <- copy n
  {
    break-if rest < 0
    rest <- negate
  }
  var size: int <- copy digits
  size <- add __Digits-size
  var next: int <- copy size
  {
    var tens: int <- copy rest
    tens <- divide 10
    var digit: int <- copy tens
    digit <- multiply 10
    digit <- subtract rest
    digit <- add '0'
    rest <- copy tens
    next <- decrement
    var here: (addr byte) <- copy next
    copy-byte-to *here, digit
    loop-if rest != 0
  }
  {
    break-if n >= 0
    next <- decrement
    var here: (addr byte) <- copy next
    copy-byte-to *here, '-'
  }
  size <- subtract next
  return next, size
}

# Puts the text at the start of `digits`, and returns its address and size.
fn __format-hex n: int, bits: int, digits: (addr __digits) -> _: int, _: int {
  var size: int <- copy 8
  {
    break-if bits >= 32
    size <- copy bits
    size <- shift-right 2
    break-if bits >= 0
    size <- copy 0
  }
  var start: int <- copy digits
  var next: int <- copy start
  next <- add size
  var rest: int <- copy n
  {
    break-if next = start
    var position: int <- copy rest
    position <- and 0xf
    var alphabet: (addr array byte) <- copy "0123456789abcdef"
    next <- decrement
    var here: (addr byte) <- copy next
    copy-byte-to *here, alphabet[position]
    rest <- shift-right 4
    loop
  }
  return start, size
}
