# The primitives that work on records, arrays, streams and handles.
#
# Each rule checks the types, and makes the first inout the object itself where the table says so.
# Where the operation needs the size of an element or an object, that always comes from a type that tells it.

# The operands are the output, if there is one, and then the inouts. Returns the size, or 0 if none is needed.
fn check-object-primitive self: (addr program), form: (addr form), first: (addr operand), second: (addr operand), third: (addr operand) -> _: int {
  {
    break-if form.instruction = Not-found
    check-address self, first, second
    return 0
  }
  {
    break-if form.operation != Op-lookup
    var payload: int <- inside self, Handle, second.type
    require-type self, first, Addr, payload
    return 0
  }
  var part: int <- copy Not-found
  {
    break-if form.routine != Not-found
    part <- check-array-primitive self, form.operation, first, second, third
  }
  {
    break-if form.routine = Not-found
    part <- check-addr-primitive self, form.operation, first, second
  }
  {
    break-if part = Not-found
    var size: int <- size-of self, part
    break-if size = Not-found
    var allocates?: boolean <- allocates? form.operation
    {
      break-unless allocates?
      size <- size-to-allocate self, part
    }
    return size
  }
  refuse-word self, self.verb, "the first inout has the wrong type, or one that does not tell the size"
  return 0
}

fn allocates? operation: int -> _: boolean {
  {
    break-if operation = Op-allocate
    break-if operation = Op-populate
    break-if operation = Op-populate-stream
    return 0/false
  }
  return 1/true
}

# The size of a new object or element. Its highest bit says that the collector need not scan it.
fn size-to-allocate self: (addr program), type: int -> _: int {
  var size: int <- size-of self, type
  {
    var leaf?: boolean <- leaf? self, type
    break-unless leaf?
    size <- or 0x80000000
  }
  return size
}

# Existing programs copy a number to a record in memory, and mean its first field.
fn narrow-to-first-field self: (addr program), target: (addr operand), source: (addr operand) {
  break-if source.place != Place-literal
  break-if target.place = Place-register
  var type: int <- copy self.types[target.type].ungrouped
  var id: int <- copy self.types[type].record
  break-if id = Not-found
  var record: (addr record) <- copy &self.records[id]
  break-if record.fields = record.end
  var first: (addr field) <- copy &self.fields[record.fields]
  break-if first.type = Float-type
  break-if first.type = Refused-type
  var size: int <- size-of self, first.type
  give-type target, first.type, size
  loop
}

# `out <- address m`, and `get` once it has found its field. Each is one instruction.
fn check-address self: (addr program), output: (addr operand), object: (addr operand) {
  require-addr self, object
  break-if self.refused?
  retype-as-bytes self, output, object
  require-type self, output, Addr, self.types[object.type].ungrouped
  take-address self, object, output
}

# Existing programs declare a `(handle array T)` and then take its address as that of a `(handle array byte)`.
# Straight after the declaration nothing has relied on the `T` yet, so it is safe to change the variable's type.
fn retype-as-bytes self: (addr program), output: (addr operand), object: (addr operand) {
  break-if object.place != Place-frame
  var position: int <- copy self.body.statement-count
  position <- decrement
  break-if self.body.statements[position].action != Action-declare
  break-if self.body.statements[position].subject != object.variable
  var variable: (addr variable) <- copy &self.body.variables[object.variable]
  var element: int <- inside self, Handle, variable.type
  element <- inside self, Array, element
  break-if element = Not-found
  var wanted: int <- wrap-type self, Addr, String-handle-type
  break-if output.type != wanted
  copy-to variable.type, String-handle-type
  copy-to object.type, String-handle-type
}

# `index`, `compute-offset` and `length`. Returns the type of its elements, or Not-found.
fn check-array-primitive self: (addr program), operation: int, output: (addr operand), array: (addr operand), position: (addr operand) -> _: int {
  {
    break-if operation != Op-length
    require-int self, output
    return self.types[array.type].inner
  }
  require-addr self, array
  var element: int <- inside self, Array, array.type
  {
    break-if element != Not-found
    return Not-found
  }
  {
    break-if operation != Op-index-by-offset
    require-type self, position, Offset, element
  }
  {
    break-if operation = Op-index-by-offset
    require-int self, position
  }
  {
    break-if operation != Op-compute-offset
    require-type self, output, Offset, element
    return element
  }
  require-type self, output, Addr, element
  take-address self, array, output
  return element
}

# The primitives with no output, whose first inout is an addr. Returns the type that they work on, or Not-found.
fn check-addr-primitive self: (addr program), operation: int, first: (addr operand), second: (addr operand) -> _: int {
  var object: int <- inside self, Addr, first.type
  var payload: int <- inside self, Handle, object
  {
    break-if operation != Op-allocate
    return payload
  }
  {
    break-if operation != Op-populate
    require-int self, second
    payload <- inside self, Array, payload
    return payload
  }
  {
    break-if operation != Op-populate-stream
    require-int self, second
    payload <- inside self, Stream, payload
    return payload
  }
  {
    break-if operation != Op-clear-object
    require-writable self, first
    return object
  }
  {
    break-if operation = Op-write-to-stream
    require-writable self, second
  }
  {
    # The rest copy an object: from one addr to another, or between a stream and an addr.
    break-if operation = Op-copy-object
    object <- inside self, Stream, object
  }
  {
    break-if object = Not-found
    require-type self, second, Addr, object
  }
  return object
}

# The operand must be a `(constructor inner)`. Nothing is if `inner` is Not-found.
fn require-type self: (addr program), operand: (addr operand), constructor: int, inner: int {
  {
    break-if inner = Not-found
    var actual: int <- inside self, constructor, operand.type
    break-if actual != inner
    return
  }
  refuse-operand self, operand, "this has the wrong type for the other operands"
}
