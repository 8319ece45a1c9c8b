# A comparison that is kept as 0 or 1 needs a register with a low byte. The value that makes way for it must not go
# to a register that the comparison has yet to read.

fn main arguments: (addr array addr array byte) -> _/ebx: int {
  var one: int <- length arguments
  var trace: int <- copy 1
  var large: int <- copy 0x2e618559
  large <- xor one
  var status: int <- copy 0
  var small: int <- copy -1
  small <- add one
  {
    var shifted: int
    copy-to shifted, small
    shift-right-signed shifted, 1
    {
      break-if-addr<=
      trace <- not
    }
    trace <- add small
    var odd: int <- copy 0x1000001
    odd <- xor one
    var rounded: float <- convert odd
    break-if rounded <= rounded
    status <- subtract 6
  }
  trace <- add large
  print-int32-decimal 0/screen, trace
  return status
}
