# The second `index` is on another, shorter array, though the code looks the same.
fn main -> _: int {
  var storage: (handle array int)
  var cell: (addr handle array int) <- address storage
  var alias: (addr handle array int) <- copy cell
  var count: int <- copy 8
  populate cell, count
  {
    var items: (addr array int) <- lookup *cell
    var element: (addr int) <- index items, 5  #~ abort index 5 is out of bounds for an array of length 4
    count <- subtract 4
    populate alias, count
    loop-if count > 0
  }
  return 0
}
