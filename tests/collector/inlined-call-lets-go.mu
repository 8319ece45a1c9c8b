# Under a 32 MB limit: what a function has built goes when it returns, even if it was inlined.

fn main -> _: int {
  var total: int <- first-phase
  var more: int <- second-phase
  total <- add more
  more <- third-phase
  total <- add more
  print total, "\n"
  return 0
}

fn first-phase -> _: int {
  var bytes: (handle array byte)
  make &bytes, 3
  var size: int <- length bytes
  return size
}

fn second-phase -> _: int {
  var bytes: (handle array byte)
  make &bytes, 4
  var size: int <- length bytes
  return size
}

fn third-phase -> _: int {
  var bytes: (handle array byte)
  make &bytes, 5
  var size: int <- length bytes
  return size
}

# It is recursive, so that the handle stays in memory.
fn make out: (addr handle array byte), depth: int {
  {
    break-if depth > 0
    populate out, 12000000
    return
  }
  decrement depth
  make out, depth
  increment out[0]
}
