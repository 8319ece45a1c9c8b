# Under a 32 MB limit: random numbers beside handles lead into every large object, and must keep none.

type item {
  hash: int
  next: (handle item)
  weight: float
}

fn main -> _: int {
  var items: (handle array item)
  populate &items, 200000
  var hash: int <- copy 1
  var position: int <- length items
  {
    position <- decrement
    hash <- multiply 0x19660d
    hash <- add 0x3c6ef35f
    copy-to items[position].hash, hash
    loop-if position > 0
  }
  {
    var junk: (handle array byte)
    populate &junk, 1000000
    position <- increment
    loop-if position < 500
  }
  var count: int <- length items
  print count, "\n"
  return 0
}
