# Functions that only compiled code calls.

# A failed bounds check has the array's size in bytes at hand, and leaves the division to here.
fn __element-failed position: int, size: int, element-size: int {
  var count: int <- copy size
  {
    break-if element-size = 0
    count <- divide element-size
  }
  __index-failed position, count
}
