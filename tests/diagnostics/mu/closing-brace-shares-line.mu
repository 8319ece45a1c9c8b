fn main -> _: int {
  {
    return 1
  } }
