# Fields: finds them by record and name, and gives each its type and offset. They lie in order, each in whole words.

const Field-key-size 8

fn add-field self: (addr program), record: int, binding: (addr binding) {
  var storage: (array byte Field-key-size)
  make-field-key &storage, record, binding.name
  var count: int <- copy self.field-keys.count
  var id: int <- intern &self.field-keys, &storage, 0, Field-key-size
  {
    break-if id = count
    refuse-word self, 0, "the field is defined twice"
    return
  }
  var room: int <- length self.fields
  grow-if-full &self.fields, room, id
  copy-to self.fields[id].name, binding.name
  copy-to self.fields[id].position, self.words[0].text.start
  copy-object &binding.type-text, &self.fields[id].type-text
}

fn find-field self: (addr program), record: int, name: int -> _: int {
  var storage: (array byte Field-key-size)
  make-field-key &storage, record, name
  var id: int <- find-name &self.field-keys, &storage, 0, Field-key-size
  return id
}

fn make-field-key key: (addr array byte), record: int, name: int {
  store-little-endian key, 0, record, 4
  store-little-endian key, 4, name, 4
}

fn lay-out-records self: (addr program) {
  var id: int <- copy 0
  {
    break-if id >= self.record-count
    read-field-types self, &self.records[id]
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
  var binding: binding
  var id: int <- copy record.fields
  {
    break-if id >= record.end
    var field: (addr field) <- copy &self.fields[id]
    id <- increment
    copy-to self.refused?, 0/false
    split-line self, field.position
    read-binding self, 0, &binding
    var type: int <- read-type self, &binding
    allow-in-field self, &binding, type
    copy-to field.type, type
    copy-to field.length, Not-found
    {
      var element: int <- inside self, Array, type
      break-if element = Not-found
      copy-to field.length, self.capacity
      subtract-from binding.type-end, 2
      copy-to field.type-text.end, self.words[binding.type-end].text.start
    }
    {
      break-if self.refused?
      var base: int <- base-type self, type
      break-if base != Slice-type
      copy-to self.has-slice-fields?, 1/true
    }
    loop-unless self.refused?
    copy-to field.type, Refused-type
    loop
  }
}

# Each record on the stack waits for the size of the next. Recursion could overflow on a long chain.
fn lay-out-record self: (addr program), outermost: int {
  var pending: (addr int-vector) <- copy &self.scratch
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
  var record: (addr record) <- copy &self.records[id]
  copy-to record.layout, Layout-placing
  {
    break-if record.placed >= record.end
    var field: (addr field) <- copy &self.fields[record.placed]
    copy-to self.refused?, 0/false
    {
      var type: int <- element-or-whole self, field.type
      var inner-id: int <- copy self.types[type].record
      break-if inner-id = Not-found
      break-if self.records[inner-id].layout = Layout-done
      {
        break-if self.records[inner-id].layout != Layout-waiting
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

# The type of an array's elements, and any other type without its parentheses.
fn element-or-whole self: (addr program), type: int -> _: int {
  var result: int <- inside self, Array, type
  {
    break-if result != Not-found
    result <- copy self.types[type].ungrouped
  }
  return result
}

# Whether a value of a type that tells its size holds nothing for the collector to follow.
fn leaf? self: (addr program), type: int -> _: boolean {
  var plain: int <- copy self.types[type].ungrouped
  var id: int <- copy self.types[plain].record
  {
    break-if id = Not-found
    return self.records[id].leaf?
  }
  {
    break-if self.types[plain].pointer?
    break-if plain = Slice-type
    return 1/true
  }
  return 0/false
}

fn place-field self: (addr program), record: (addr record), field: (addr field) {
  copy-to field.offset, record.size
  var type: int <- element-or-whole self, field.type
  var leaf?: boolean <- leaf? self, type
  and-with record.leaf?, leaf?
  var size: int <- size-of self, type
  fits: {
    {
      break-if field.length = Not-found
      size <- multiply field.length
      break-if-overflow fits
    }
    break-if size > Largest-record
    copy-to field.size, size
    var end: int <- copy record.size
    end <- add size
    end <- add 3
    end <- and -4
    break-if end > Largest-record
    break-if self.refused?
    copy-to record.size, end
    return
  }
  refuse self, field.type-text.start, field.type-text.end, "the record is larger than 16 MiB"
  copy-to field.type, Refused-type
}
