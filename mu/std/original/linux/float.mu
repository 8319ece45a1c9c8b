# Printing floats on a screen.

# Prints the exact value in hex, with a binary exponent: -10 is `-1.400000P03`.
fn print-float-hex screen: (addr screen), x: float {
  var text: (stream byte 16)
  var bits: int <- reinterpret x
  {
    var done?: boolean <- __write-sign-or-special &text, bits
    break-if done?
    var mantissa: int, exponent: int <- __float-parts bits
    var whole: int <- copy mantissa
    whole <- shift-right __Fraction-bits
    write-int32-decimal &text, whole
    write &text, "."
    mantissa <- shift-left 1
    write-int32-hex-bits &text, mantissa, 24
    write &text, "P"
    {
      break-if exponent >= 0
      write &text, "-"
      exponent <- negate
    }
    append-byte-hex &text, exponent
  }
  print-stream screen, &text
}

# Prints what `write-float-decimal-approximate` writes.
fn print-float-decimal-approximate screen: (addr screen), x: float, precision: int {
  var storage: (stream byte __Most-float-digits)
  write-float-decimal-approximate &storage, x, precision
  print-stream screen, &storage
}
