fn fresh {
  var sum: int <- add 1
}

fn main -> _: int {
  var first/eax: int <- copy 1
  var second/eax: int <- copy 2
  second <- add first
  second/eax <- increment
  var p: (addr int) <- address second
  return second
}
