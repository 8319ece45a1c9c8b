# However a block with variables of every kind is left, the flags are those of the compare.
fn verdict less?: boolean {
  var digit: int <- copy less?
  print-int32-decimal 0/screen, digit
}

fn by-end a: int, b: int -> _: boolean {
  {
    compare a, b
    var numbers: (array int 0x400)
    var letters: (stream byte 5)
    var x/xmm1: float <- copy 1.5
    var n/ecx: int <- copy 0
  }
  {
    break-if-<
    return 0/false
  }
  return 1/true
}

fn by-break a: int, b: int -> _: boolean {
  outer: {
    var numbers: (array int 0x400)
    {
      var x/xmm1: float <- copy 1.5
      var cell: (handle int)
      compare a, b
      break-if-!= outer
    }
  }
  {
    break-if-<
    return 0/false
  }
  return 1/true
}

fn by-loop a: int, b: int -> _: boolean {
  compare a, a
  {
    break-if-!=
    var numbers: (array int 0x400)
    var x/xmm1: float <- copy 1.5
    compare a, b
    loop
  }
  {
    break-if-<
    return 0/false
  }
  return 1/true
}

fn main -> _: int {
  var less?: boolean <- by-end 1, 2
  verdict less?
  less? <- by-end 2, 1
  verdict less?
  less? <- by-break 1, 2
  verdict less?
  less? <- by-break 2, 1
  verdict less?
  less? <- by-loop 1, 2
  verdict less?
  less? <- by-loop 2, 1
  verdict less?
  print-string 0/screen, "\n"
  return 0
}
