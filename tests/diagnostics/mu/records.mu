type point {
  x: int
  y: int
}

type wrong {
  x: int
  x: int
  in-register/eax: int
  small: byte
  pointer: (addr point)
  items: (array int 4)
  any: (handle _T)
  where: pont
  itself: wrong
}

fn main -> _: int {
  var p: point
  copy-to p.z, 1
  var n: int <- copy 0
  n <- copy n.x
  var x: int <- get p, x
  var q: (addr point) <- address p
  n <- copy *q.x
  n <- copy q->x
  var h: (handle point)
  n <- copy h.x
  var r: point <- copy p
  n <- copy p
  return 0
}
