# Two types that are defined nowhere are still two types.
fn convert-file file: (addr kernel-string) {
  flush file  #~ error type-mismatch
}

fn main -> _: int {
  return 0
}
