fn in-register n/eax: int {
}

fn no-space n:int {
}

fn no-type n: -> _: int {
  return n
}

fn type-first int n {
}

fn joined n: int ->_: int {
  return n
}

fn by-value items: (array int 4) {
}

fn inner-addr words: (addr array addr array byte) {
}

fn named -> result: int {
  return 0
}

fn gives-addr -> _: (addr int) {
  return 0
}

fn gives-handle -> _: (handle int) {
  return 0
}

fn same-register -> _/eax: int, _/eax: int {
  return 0, 0
}

fn seven -> _: int, _: int, _: int, _: int, _: int, _: int, _: int {
  return 1, 2, 3, 4, 5, 6, 7
}

fn generic item: _T {
}

fn main -> _: int {
  var n: int <- no-type 1
  return n
}
