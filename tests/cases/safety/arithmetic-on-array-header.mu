# The first word of an array on the stack is its size.
fn main -> _: int {
  var items: (array int 4)
  add-to items, 0x100  #~ error not-a-number
  return 0
}
