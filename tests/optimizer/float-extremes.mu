# A branch becomes `max` only where that gives the same bits for a NaN and for the two zeros.
#: selects has float-max
#: selects has branch float
#: status 0

fn main args: (addr array addr array byte) -> _/ebx: int {
  var all: (addr array addr array byte) <- copy args
  var one: int <- length all
  var unit: float <- convert one
  var zero: float <- copy unit
  zero <- subtract unit
  var negative-zero: float <- copy zero
  negative-zero <- multiply -1.0
  var nan: float <- copy zero
  nan <- divide zero
  show-both zero, negative-zero
  show-both negative-zero, zero
  show-both nan, unit
  show-both unit, nan
  show-both unit, zero
  return 0
}

fn show-both a: float, b: float {
  var larger: float <- copy a
  {
    break-if a > b
    larger <- copy b
  }
  show larger
  larger <- copy a
  {
    break-if a >= b
    larger <- copy b
  }
  show larger
}

fn show x: float {
  var bits: int <- reinterpret x
  print-int32-decimal 0/screen, bits
}
