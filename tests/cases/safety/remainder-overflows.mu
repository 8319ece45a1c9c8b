# The smallest int over -1 faults on x86, even for the remainder.
fn main -> _: int {
  var n: int <- copy -2147483648
  n <- remainder -1  #~ abort division by zero or overflow
  return 0
}
