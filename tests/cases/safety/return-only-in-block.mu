# The `break` skips the only `return`.
fn sign n: int -> _: int {  #~ error missing-return
  {
    break-if n < 0
    return 1
  }
}

fn main -> _: int {
  return 0
}
