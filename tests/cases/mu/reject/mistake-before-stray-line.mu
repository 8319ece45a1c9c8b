# A stray line may have been meant to declare its second word, but not if that is a number.
fn main -> _: int {
  0  #~ error not-an-operation
  return 0
}

return 0
