# Which value would win?
const Size 4
const Size 400  #~ error defined-twice

fn main -> _: int {
  return 0
}
