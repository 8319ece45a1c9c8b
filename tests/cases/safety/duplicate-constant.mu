# Which value would win?
const Size 4
const Size 400  #~ error

fn main -> _: int {
  return 0
}
