# A counter that is tested against the length needs no bounds check.
#: build has __index-failed
#: ranges lacks __index-failed
#: reindex lacks rarely
#: status 0

fn main args: (addr array addr array byte) -> _/ebx: int {
  var all: (addr array addr array byte) <- copy args
  var one: int <- length all
  var storage: (handle array int)
  var place: (addr handle array int) <- address storage
  var size: int <- copy one
  size <- add 9
  populate place, size
  var items: (addr array int) <- lookup storage
  var total: int <- copy 0
  var count: int <- length items
  var i: int <- copy 0
  {
    break-if i >= count
    var item: (addr int) <- index items, i
    total <- add *item
    i <- increment
    loop
  }
  return total
}
