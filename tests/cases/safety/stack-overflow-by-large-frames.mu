# Each frame is far larger than the guard page, and the call comes before any use of it.
fn descend depth: int -> _: int {
  var filler: (array int 0x100000)  #~ abort stack overflow
  increment depth
  var deeper: int <- descend depth
  var element: (addr int) <- index filler, deeper
  return *element
}

fn main -> _: int {
  var status: int <- descend 0
  return status
}
