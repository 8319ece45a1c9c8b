# Comparing and copying handles.

# Whether two handles are the same allocation, or both null.
fn handle-equal? left: (handle _T), right: (handle _T) -> _: boolean {
  var left-address: (addr handle _T) <- copy &left
  var right-address: (addr handle _T) <- copy &right
  var ours: (addr __handle) <- copy left-address
  var theirs: (addr __handle) <- copy right-address
  {
    break-if ours.id != theirs.id
    break-if ours.payload != theirs.payload
    return 1/true
  }
  return 0/false
}

# Points `out` at the same allocation as `source`.
fn copy-handle source: (handle _T), out: (addr handle _T) {
  var source-address: (addr handle _T) <- copy &source
  var from: (addr __handle) <- copy source-address
  var to: (addr __handle) <- copy out
  copy-to to.id, from.id
  copy-to to.payload, from.payload
}
