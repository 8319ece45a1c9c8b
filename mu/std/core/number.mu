# Writing integers as text.

# Appends `n` in decimal, with a minus sign if it is negative.
fn write-int32-decimal out: (addr stream byte), n: int {
  {
    break-if n >= 0
    append-byte out, '-'
    __write-digits out, n
    return
  }
  negate n
  __write-digits out, n
}

# Appends `0x` and eight lower-case hex digits.
fn write-int32-hex out: (addr stream byte), n: int {
  write out, "0x"
  write-int32-hex-bits out, n, 32
}

# Appends a hex digit for every four of the low `bits` bits of `n`, with no prefix.
fn write-int32-hex-bits out: (addr stream byte), n: int, bits: int {
  break-if bits < 4
  var shift: int <- copy 32
  {
    break-if bits > 32
    shift <- copy bits
    shift <- and -4
  }
  {
    shift <- subtract 4
    var digit: int <- copy n
    digit <- shift-right shift
    digit <- and 0xf
    {
      break-if digit < 10
      digit <- add 39/from-colon-to-a
    }
    digit <- add '0'
    append-byte out, digit
    loop-if shift > 0
  }
}

# Works on the negated number, because the most negative int has no positive twin.
fn __write-digits out: (addr stream byte), negated: int {
  var digit: int <- copy '0'
  digit <- subtract negated
  {
    break-if negated > -10
    var rest: int <- copy negated
    rest <- divide 10
    __write-digits out, rest
    rest <- multiply 10
    digit <- add rest
  }
  append-byte out, digit
}
