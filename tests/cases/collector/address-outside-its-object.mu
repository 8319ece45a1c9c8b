# With -O, all that is left of each array while it waits is an address far outside it.

fn main args: (addr array addr array byte) -> _: int {
  var one: int <- length args
  var total: int <- shifted-element one
  print total, " "
  total <- shifted-rows one
  print total, "\n"
  return 0
}

fn shifted-element one: int -> _: int {
  var numbers: (handle array int)
  populate &numbers, 2
  var position: int <- copy one
  position <- multiply 201
  position <- add -200
  var element: (addr int) <- copy &numbers[position]
  clear-object &numbers
  copy-to *element, 42
  litter
  return *element
}

fn shifted-rows one: int -> _: int {
  var storage: (handle array int)
  populate &storage, 2
  var numbers: (addr array int) <- copy storage
  clear-object &storage
  var first: int <- copy one
  first <- multiply 100000
  var total: int <- copy 0
  var i: int <- copy 100000
  {
    litter
    var position: int <- copy i
    position <- subtract first
    add-to numbers[position], 5
    total <- add numbers[position]
    i <- increment
    loop-if i < 100002
  }
  return total
}

fn litter {
  var count: int <- copy 100
  {
    var junk: (handle array int)
    populate &junk, 25000
    populate &junk, 2
    copy-to junk[0], -1
    copy-to junk[1], -1
    count <- decrement
    loop-if count > 0
  }
}
