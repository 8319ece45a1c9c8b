# One path to the branch has a call on it.
fn main -> _: int {
  var n: int <- copy 1
  compare n, 0
  {
    break-if-=
    print-string 0/screen, ""
  }
  {
    break-if-<  #~ warning undefined-flags
  }
  return 0
}
