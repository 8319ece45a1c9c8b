# The heap outlives every block, and so do a string and what a parameter points at.
#: exit 7
fn main -> _: int {
  var kept: (addr int) <- copy 0
  var text: (addr array byte) <- copy 0
  {
    var storage: (handle int)
    var cell: (addr handle int) <- address storage
    allocate cell
    kept <- lookup storage
    copy-to *kept, 4
    text <- copy "abc"
  }
  var size: int <- length text
  size <- add *kept
  return size
}
