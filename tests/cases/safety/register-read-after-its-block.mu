# The variable that had the register is gone.
fn main -> _: int {
  {
    var x/xmm1: float <- copy 1.5
  }
  var y/xmm1: float <- multiply 2.0  #~ error read-before-written
  return 0
}
