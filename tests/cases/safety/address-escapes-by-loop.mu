# The copy that lets it out comes first in the text, and last in time.
fn main -> _: int {
  var kept: (addr int) <- copy 0
  {
    var n: int
    var inner: (addr int) <- copy 0
    {
      kept <- copy inner  #~ error addr-outlives-target
      inner <- address n
      loop-if kept = 0
    }
  }
  return *kept
}
