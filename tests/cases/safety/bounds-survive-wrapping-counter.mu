# The position is below the length when it is tested, but only as a signed number.
fn main -> _: int {
  var items: (array int 4)
  var position: int <- copy 1
  {
    break-if position >= 4
    var element: (addr int) <- index items, position  #~ abort index -2147483648 is out of bounds for an array of length 4
    position <- add 0x7fffffff
    loop
  }
  return 0
}
