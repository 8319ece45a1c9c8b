# `run-tests` passes nothing, so the addr would be whatever is on the stack.
fn test-store p: (addr int) {  #~ warning test-not-run
  copy-to *p, 1
}

fn main -> _: int {
  run-tests
  return 0
}
