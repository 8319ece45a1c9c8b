# The first pass has the compare's flags, and the second those that `length` left.
fn main -> _: int {
  var items: (array int 2)
  var n: int <- copy 1
  compare n, 1
  {
    break-if-=  #~ warning undefined-flags
    n <- length items
    loop
  }
  return 0
}
