# Fields: finds them by record and name, and gives each its type and offset. They lie in order with no padding.

const Field-key-size 8

fn add-field self: (addr program), record: int, binding: (addr binding) {
  var storage: (array byte Field-key-size)
  var key: (addr array byte) <- address storage
  make-field-key key, record, binding.name
  var keys: (addr name-table) <- get self, field-keys
  var count: int <- copy keys.count
  var id: int <- intern keys, key, 0, Field-key-size
  {
    break-if id = count
    refuse-word self, 0, "the field is defined twice"
    return
  }
  var fields: (addr array field) <- lookup self.fields
  {
    var room: int <- length fields
    break-if id < room
    var all: (addr handle array field) <- get self, fields
    grow-array all
    fields <- lookup *all
  }
  var field: (addr field) <- index fields, id
  copy-to field.name, binding.name
  var start: int, end: int <- word-range self, 0
  copy-to field.position, start
  copy-to field.type-text.start, binding.type-text.start
  copy-to field.type-text.end, binding.type-text.end
}

fn find-field self: (addr program), record: int, name: int -> _: int {
  var storage: (array byte Field-key-size)
  var key: (addr array byte) <- address storage
  make-field-key key, record, name
  var keys: (addr name-table) <- get self, field-keys
  var id: int <- find-name keys, key, 0, Field-key-size
  return id
}

fn make-field-key key: (addr array byte), record: int, name: int {
  store-little-endian key, 0, record, 4
  store-little-endian key, 4, name, 4
}

fn lay-out-records self: (addr program) {
  var records: (addr array record) <- lookup self.records
  var id: int <- copy 0
  {
    break-if id >= self.record-count
    var record: (addr record) <- index records, id
    read-field-types self, record
    id <- increment
    loop
  }
  id <- copy 0
  {
    break-if id >= self.record-count
    lay-out-record self, id
    id <- increment
    loop
  }
}

fn read-field-types self: (addr program), record: (addr record) {
  copy-to self.side, record.side
  copy-to record.placed, record.fields
  var fields: (addr array field) <- lookup self.fields
  var storage: binding
  var binding: (addr binding) <- address storage
  var id: int <- copy record.fields
  {
    break-if id >= record.end
    var field: (addr field) <- index fields, id
    id <- increment
    copy-to self.refused?, 0/false
    split-line self, field.position
    read-binding self, 0, binding
    var type: int <- read-type self, binding
    allow-in-field self, binding, type
    copy-to field.type, type
    loop-if self.refused? = 0/false
    copy-to field.type, Refused-type
    loop
  }
}

# Each record on the stack waits for the size of the next. Recursion could overflow on a long chain.
fn lay-out-record self: (addr program), outermost: int {
  var pending: (addr int-vector) <- get self, scratch
  copy-to pending.count, 0
  push-int pending, outermost
  {
    break-if pending.count = 0
    var id: int <- pop-int pending
    var needed: int <- place-fields self, id
    loop-if needed = Not-found
    push-int pending, id
    push-int pending, needed
    loop
  }
}

# Goes on until the record is done, or returns another whose size it needs first.
fn place-fields self: (addr program), id: int -> _: int {
  var records: (addr array record) <- lookup self.records
  var record: (addr record) <- index records, id
  var fields: (addr array field) <- lookup self.fields
  copy-to record.layout, Layout-placing
  {
    break-if record.placed >= record.end
    var field: (addr field) <- index fields, record.placed
    copy-to self.refused?, 0/false
    {
      var type: int <- type-fact self, field.type, Type-ungrouped
      var inner-id: int <- type-fact self, type, Type-record
      break-if inner-id = Not-found
      var inner: (addr record) <- index records, inner-id
      break-if inner.layout = Layout-done
      {
        break-if inner.layout != Layout-waiting
        return inner-id
      }
      refuse self, field.type-text.start, field.type-text.end, "the record contains itself"
    }
    place-field self, record, field
    increment record.placed
    loop
  }
  copy-to record.layout, Layout-done
  return Not-found
}

fn place-field self: (addr program), record: (addr record), field: (addr field) {
  copy-to field.offset, record.size
  var end: int <- size-of self, field.type
  end <- add record.size
  {
    break-if end > Largest-record
    break-if self.refused? != 0/false
    copy-to record.size, end
    return
  }
  refuse self, field.type-text.start, field.type-text.end, "the record is larger than 16 MiB"
  copy-to field.type, Refused-type
}
