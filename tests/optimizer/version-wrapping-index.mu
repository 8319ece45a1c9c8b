# The first and the last index are in bounds, but those between are not.
#: version has rarely
#: status 1

fn main args: (addr array addr array byte) -> _/ebx: int {
  var all: (addr array addr array byte) <- copy args
  var one: int <- length all
  var storage: (handle array int)
  var place: (addr handle array int) <- address storage
  var size: int <- copy one
  size <- add 19
  populate place, size
  var items: (addr array int) <- lookup storage
  var first: int <- copy one
  first <- add -1
  var limit: int <- copy one
  limit <- add 4
  var total: int <- copy 0
  var i: int <- copy first
  {
    break-if i >= limit
    var at: int <- copy i
    at <- shift-left 30
    var item: (addr int) <- index items, at
    add-to *item, i
    total <- add *item
    i <- increment
    loop
  }
  return total
}
