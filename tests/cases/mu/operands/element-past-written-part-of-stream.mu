# A stream's elements are those that were written, whatever its capacity.

fn main -> _: int {
  var numbers: (stream int 4)
  var n: int
  write-to-stream &numbers, &n
  read-from-stream &numbers, &n
  copy-to n, numbers[0]
  return numbers[1]  #~ abort index 1
}
