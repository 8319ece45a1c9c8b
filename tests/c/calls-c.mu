sig classify n: int -> _: int
sig is_aligned -> _/ebx: int
sig scale x: float, n: int, y: float -> _/xmm3: float
sig is_odd n: int -> _: boolean
sig f2 a: int, b: int -> _: int

fn supplied n: int -> _: int {
  var twice: int <- copy n
  twice <- add n
  return twice
}

fn show n: int {
  print-int32-decimal 0, n
  print-string 0, " "
}

fn main -> _: int {
  var n/ecx: int <- copy 0
  var kept/edx: int <- copy 77
  var half/xmm0: float <- copy 0.5
  {
    var class: int <- classify n
    show class
    n <- increment
    loop-if n < 9
  }
  var aligned/ebx: int <- is_aligned
  show aligned
  show kept
  var scaled/xmm3: float <- scale half, 9, half
  var whole: int <- convert scaled
  show whole
  var odd?: boolean <- is_odd 0x301
  var truth: int <- copy odd?
  show truth
  var difference: int <- f2 9, 2
  show difference
  return 0
}
