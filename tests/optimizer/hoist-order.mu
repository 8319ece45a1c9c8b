# Of two checks that both fail, the one that comes first is reported, though the second never changes.
#: status 1

fn main args: (addr array addr array byte) -> _/ebx: int {
  var all: (addr array addr array byte) <- copy args
  var one: int <- length all
  var storage: (handle array int)
  var place: (addr handle array int) <- address storage
  var size: int <- copy one
  size <- add 3
  populate place, size
  var items: (addr array int) <- lookup storage
  var far: int <- copy one
  far <- add 100
  var i: int <- copy size
  {
    break-if i > far
    var item: (addr int) <- index items, i
    item <- index items, far
    increment *item
    i <- increment
    loop
  }
  return 0
}
