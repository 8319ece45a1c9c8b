# An automatic register has no earlier variable to start from.
fn main -> _: int {
  var first: int <- copy 1
  var second: int <- add first  #~ error read-before-written
  return second
}
