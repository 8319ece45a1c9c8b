# Even a field with no size is not reached through null.
type nothing {
}

type holder {
  gap: nothing
}

fn main -> _: int {
  var p: (addr holder) <- copy 0
  var gap: (addr nothing) <- get p, gap  #~ abort null address
  return 0
}
