# The program that debugger.rs looks at. It finds a line by the comment that ends it.

type point {
  x: int
  y: int
}

type way-point {
  at: point
  cruise-speed: float
  name: (handle array byte)
  next: (handle way-point)
  tag: (array byte 3)
  via: (array point 1)
}

fn far-away? p: (addr point), upper-limit: int -> _/eax: boolean {
  var q/esi: (addr point) <- copy p  # first
  var x/edi: (addr int) <- get q, x
  var total/ecx: int <- copy *x
  var factor/xmm1: float <- convert upper-limit
  {
    var total/ecx: int <- copy 7
    var spare/esi: int <- copy total
    spare <- increment  # hidden
  }
  compare total, upper-limit  # restored
  {
    break-if-<=
    print-string 0/screen, "far\n"  # printing
    return 1/true
  }
  var y/eax: (addr int) <- get q, y
  return 0/false
}

fn main -> _/ebx: int {
  var origin: point  # start
  var squares: (array int 3)
  var corners: (array point 2)
  var text: (stream byte 8)
  var stop: way-point
  var mark: code-point
  copy-to mark, 0x3bb
  var count/ecx: int <- copy 0x2a
  var scale/xmm1: float <- convert count
  var x/eax: (addr int) <- get origin, x
  copy-to *x, 0x10
  var p/esi: (addr point) <- address origin
  var far?/eax: boolean <- far-away? p, 3  # call
  var greeting/edi: (addr array byte) <- copy "hello"  # returned
  var letter/edx: byte <- copy 0x61
  var out/ebx: (addr stream byte) <- address text
  write out, "ab"  # library
  var speed/ebx: (addr float) <- get stop, cruise-speed
  copy-to *speed, scale
  var name/ebx: (addr handle array byte) <- get stop, name
  copy-array-object greeting, name
  var next/ebx: (addr handle way-point) <- get stop, next
  allocate next
  var tick: int <- copy 0
  {
    break-if tick >= 3
    var square/ebx: (addr int) <- index squares, tick
    var value: int <- copy tick
    value <- multiply tick
    copy-to *square, value  # loop
    tick <- increment
    loop
  }
  return count  # end
}
