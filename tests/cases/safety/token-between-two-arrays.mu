# All that lies between two arrays would be read.

fn main -> _: int {
  var one: (array byte 4)
  var other: (array byte 4)
  var token: slice
  next-token-from-slice &one[0], &other[3], ' ', &token  #~ error not-one-array
  return 0
}
