# Truncating gives a number, never an addr.
fn main -> _: int {
  var p: (addr int) <- truncate 150994944.0  #~ error not-a-number
  return *p
}
