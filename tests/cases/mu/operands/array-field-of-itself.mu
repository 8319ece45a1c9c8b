# The record would have no size.

type tree {
  children: (array tree 2)  #~ error recursive-type
}

fn main -> _: int {
  return 0
}
