# A record with no fields takes no room, and disturbs nothing beside it.
#: exit 12
type nothing {
}

type around {
  before: int
  gap: nothing
  after: int
}

fn add-up first: int, gap: nothing, second: int -> _: int {
  var sum: int <- copy first
  sum <- add second
  return sum
}

fn main -> _: int {
  var whole: around
  var alone: nothing
  copy-to whole.before, 5
  copy-to whole.after, 7
  var from: (addr nothing) <- address alone
  var to: (addr nothing) <- get whole, gap
  copy-object from, to
  clear-object to
  var storage: (handle nothing)
  var cell: (addr handle nothing) <- address storage
  allocate cell
  from <- lookup storage
  var sum: int <- add-up whole.before, *from, whole.after
  return sum
}
