# Division by a constant rounds toward zero for either sign.
#: reindex lacks divide
#: reindex lacks remainder
#: reindex has multiply-high
#: status 0

fn main args: (addr array addr array byte) -> _/ebx: int {
  var all: (addr array addr array byte) <- copy args
  var one: int <- length all
  var step: int <- copy one
  step <- multiply 0x7654321
  var n: int <- copy 0x80000000
  var i: int <- copy 0
  {
    break-if i >= 35
    var part: int <- copy n
    part <- divide 7
    print-int32-decimal 0/screen, part
    part <- copy n
    part <- remainder -10
    print-int32-decimal 0/screen, part
    part <- copy n
    part <- divide 16
    print-int32-decimal 0/screen, part
    n <- add step
    i <- increment
    loop
  }
  return 0
}
