# As in base-outside-array.mu, but `reindex` rewrites the address, since the counter moves before the load.
#: rebase has , -1000000
#: status 0

fn main -> _: int {
  var storage: (handle array byte)
  populate &storage, 5000
  var ones: (addr array byte) <- lookup storage
  var i: int <- copy 0
  {
    break-if i >= 5000
    copy-byte-to ones[i], 1
    i <- increment
    loop
  }
  clear-object &storage
  var missing: int <- copy 4000
  i <- copy 1000000
  {
    break-if i >= 1004000
    var position: int <- copy i
    position <- subtract 1000000
    i <- increment
    var one: byte <- copy-byte ones[position]
    missing <- subtract one
    make-garbage
    loop
  }
  print missing, "\n"
  return missing
}

fn make-garbage {
  var garbage: (handle array byte)
  populate &garbage, 5000
  copy-byte-to garbage[7], 99
}
