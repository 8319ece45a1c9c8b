# `&` tests for null as `get` does.

type pair {
  left: int
  right: int
}

fn main -> _: int {
  var empty: (handle pair)
  var left: (addr int) <- copy &empty.left  #~ abort null address
  return 0
}
