# Twins of the functions that take a screen.
#
# Each of these does what its twin does with `0/screen`.

# Prints `text`.
fn print-string-to-real-screen text: (addr array byte) {
  print-string 0/screen, text
}

# Prints all that was written to `in`, read or not, and consumes nothing.
fn print-stream-to-real-screen in: (addr stream byte) {
  var from: int <- __stream-data in
  var size: int <- stream-size in
  __print 0/screen, from, size
}

# Prints the bytes of a slice.
fn print-slice-to-real-screen text: (addr slice) {
  var from: int, size: int <- __slice-bytes text
  __print 0/screen, from, size
}

# Prints `0x` and eight hex digits.
fn print-int32-hex-to-real-screen n: int {
  print-int32-hex 0/screen, n
}

# Prints a hex digit for every four of the low `bits` bits of `n`.
fn print-int32-hex-bits-to-real-screen n: int, bits: int {
  print-int32-hex-bits 0/screen, n, bits
}

# Prints `n` in decimal.
fn print-int32-decimal-to-real-screen n: int {
  print-int32-decimal 0/screen, n
}
