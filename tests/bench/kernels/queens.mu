# Counts the ways to place queens on a board by backtracking.

const Size 12

fn main -> _: int {
  var columns: (array int Size)
  var rising: (array int 24)
  var falling: (array int 24)
  var count: int <- solutions 0, &columns, &rising, &falling
  var again: int <- solutions 0, &columns, &rising, &falling
  count <- add again
  print count, "\n"
  return 0
}

fn solutions row: int, columns: (addr array int), rising: (addr array int), falling: (addr array int) -> _: int {
  {
    break-if row < Size
    return 1
  }
  var count: int <- copy 0
  var column: int <- copy 0
  {
    break-if column >= Size
    {
      var straight: (addr int) <- copy &columns[column]
      break-if *straight != 0
      var diagonal: int <- copy row
      diagonal <- add column
      var up: (addr int) <- copy &rising[diagonal]
      break-if *up != 0
      diagonal <- copy row
      diagonal <- subtract column
      diagonal <- add Size
      var down: (addr int) <- copy &falling[diagonal]
      break-if *down != 0
      copy-to *straight, 1
      copy-to *up, 1
      copy-to *down, 1
      var next: int <- copy row
      next <- increment
      var found: int <- solutions next, columns, rising, falling
      count <- add found
      copy-to *straight, 0
      copy-to *up, 0
      copy-to *down, 0
    }
    column <- increment
    loop
  }
  return count
}
