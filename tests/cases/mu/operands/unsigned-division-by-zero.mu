# It faults as `divide` does.

fn main -> _: int {
  var zero: int
  var n: int <- copy 1
  n <- divide-unsigned zero  #~ abort division by zero
  return 0
}
