# A function that a loop calls has its own calls inlined, although they are in no loop.
#: build has call mix
#: inline lacks call mix
#: status 2

fn main args: (addr array addr array byte) -> _/ebx: int {
  var state: int <- length args
  {
    state <- stir state
    loop-if state < 0
  }
  state <- and 3
  return state
}

fn stir state: int -> _: int {
  var result: int <- mix state, state
  result <- mix result, state
  return result
}

fn mix a: int, b: int -> _: int {
  var x: int <- copy a
  x <- multiply 31
  x <- xor b
  x <- rotate-left 5
  x <- multiply x
  x <- add b
  x <- rotate-left 7
  x <- xor a
  x <- multiply 33
  x <- subtract b
  x <- rotate-left 9
  x <- multiply x
  x <- xor b
  x <- rotate-left 11
  x <- add a
  x <- multiply 35
  x <- xor b
  x <- rotate-left 13
  x <- multiply x
  x <- subtract a
  x <- rotate-left 3
  x <- xor b
  x <- multiply 37
  x <- add a
  x <- rotate-left 2
  return x
}
