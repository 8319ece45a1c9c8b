# A falling index goes below zero in the last round.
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
  first <- add 9
  var limit: int <- copy one
  limit <- add -1
  var total: int <- copy 0
  var i: int <- copy first
  {
    break-if i < limit
    var at: int <- copy i
    at <- subtract one
    var item: (addr int) <- index items, at
    add-to *item, i
    total <- add *item
    i <- decrement
    loop
  }
  return total
}
