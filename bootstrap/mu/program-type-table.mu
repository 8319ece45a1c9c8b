# Types as numbers. Each is made once, so two types are the same when their numbers are equal.
#
# A type is a base, or a constructor and another type: `(addr array int)` is Addr of Array of int.
# A capacity belongs to a variable, not to its type.

fn define-fixed-types self: (addr program) {
  populate &self.types, Fixed-type-count
  copy-to self.type-count, Fixed-type-count
  fix-type self, Int-type, Kind-scalar, 4
  fix-type self, Byte-type, Kind-scalar, 1
  fix-type self, Float-type, Kind-scalar, 4
  fix-type self, Number-type, Kind-scalar, 4
  fix-type self, Zero-type, Kind-scalar, 4
  copy-to self.types[Number-type].number?, 1/true
  copy-to self.types[Zero-type].number?, 1/true
  fix-type self, Slice-type, Kind-other, 8
  fix-type self, Refused-type, Kind-other, 4
  fix-type self, Boolean-type, Kind-scalar, 4
  fix-type self, Code-point-type, Kind-scalar, 4
  fix-type self, Utf8-type, Kind-scalar, 4
  make-wrapped self, Bytes-type, Array, Byte-type
  make-wrapped self, String-type, Addr, Bytes-type
  make-wrapped self, String-handle-type, Handle, Bytes-type
  name-built-in-types self
}

fn fix-type self: (addr program), type: int, kind: int, size: int {
  make-base self, type, kind
  copy-to self.types[type].size, size
}

fn name-built-in-types self: (addr program) {
  set-fact-of-string self, "int", Fact-built-in-type, Int-type
  set-fact-of-string self, "byte", Fact-built-in-type, Byte-type
  set-fact-of-string self, "float", Fact-built-in-type, Float-type
  set-fact-of-string self, "slice", Fact-built-in-type, Slice-type
  set-fact-of-string self, "boolean", Fact-built-in-type, Boolean-type
  set-fact-of-string self, "code-point", Fact-built-in-type, Code-point-type
  set-fact-of-string self, "code-point-utf8", Fact-built-in-type, Utf8-type
  set-fact-of-string self, "addr", Fact-constructor, Addr
  set-fact-of-string self, "handle", Fact-constructor, Handle
  set-fact-of-string self, "array", Fact-constructor, Array
  set-fact-of-string self, "stream", Fact-constructor, Stream
  set-fact-of-string self, "offset", Fact-constructor, Offset
  set-fact-of-string self, "buffered-file", Fact-left-to-program, 1/true
  set-fact-of-string self, "allocation-descriptor", Fact-left-to-program, 1/true
  set-fact-of-string self, "exit-descriptor", Fact-left-to-program, 1/true
  set-fact-of-string self, "kernel-string", Fact-left-to-program, 1/true
}

# A scalar that no rule singles out.
fn new-base self: (addr program), kind: int -> _: int {
  var type: int <- copy self.type-count
  increment self.type-count
  var room: int <- length self.types
  grow-if-full &self.types, room, type
  make-base self, type, kind
  return type
}

fn make-base self: (addr program), type: int, kind: int {
  var row: (addr type-row) <- copy &self.types[type]
  pad-ints &row.wrapped, Constructor-count, Not-found
  copy-to row.outermost, Not-found
  copy-to row.inner, type
  copy-to row.parameter, Not-found
  copy-to row.ungrouped, type
  copy-to row.kind, kind
  copy-to row.size, Not-found
  copy-to row.record, Not-found
  copy-to row.owner, Not-found
  copy-to row.bound-in, Not-found
}

# The type `(constructor inner)`.
fn wrap-type self: (addr program), constructor: int, inner: int -> _: int {
  var type: int <- copy self.types[inner].wrapped.items[constructor]
  {
    break-if type != Not-found
    type <- new-base self, Kind-other
    make-wrapped self, type, constructor, inner
  }
  return type
}

fn make-wrapped self: (addr program), type: int, constructor: int, inner: int {
  make-base self, type, Kind-other
  copy-to self.types[inner].wrapped.items[constructor], type
  var row: (addr type-row) <- copy &self.types[type]
  copy-to row.outermost, constructor
  copy-to row.inner, inner
  copy-to row.parameter, self.types[inner].parameter
  copy-to row.addr-count, self.types[inner].addr-count
  {
    break-if constructor != Addr
    increment row.addr-count
    copy-to row.pointer?, 1/true
  }
  {
    break-if constructor != Handle
    copy-to row.pointer?, 1/true
  }
  break-if constructor != Group
  copy-to row.ungrouped, self.types[inner].ungrouped
}

# The type of a name that is not built in: a record, a type parameter or an opaque type.
fn type-named self: (addr program), name: int -> _: int {
  var id: int <- visible self, name, Fact-record, Fact-library-record
  {
    break-if id != Not-found
    var left?: int <- fact self, name, Fact-left-to-program
    break-if left? = Not-found
    id <- fact self, name, Fact-record
  }
  {
    break-if id = Not-found
    return self.records[id].type
  }
  {
    var lost: int <- fact self, name, Fact-lost
    break-if lost = Not-found
    refuse-quietly self
  }
  var type: int <- fact self, name, Fact-undefined-type
  {
    break-if type != Not-found
    type <- new-base self, Kind-other
    set-fact self, name, Fact-undefined-type, type
    var underscore?: boolean <- name-starts-with? self, name, "_"
    var private?: boolean <- name-starts-with? self, name, "__"
    break-if underscore? = private?
    copy-to self.types[type].parameter, type
  }
  return type
}

# The `T` of a `(constructor T)`, or Not-found for any other type. So calls can be chained.
fn inside self: (addr program), constructor: int, type: int -> _: int {
  {
    break-if type = Not-found
    break-if self.types[type].outermost != constructor
    var inner: int <- copy self.types[type].inner
    inner <- copy self.types[inner].ungrouped
    return inner
  }
  return Not-found
}

# The type without any inner parentheses.
fn flattened self: (addr program), type: int -> _: int {
  var result: int <- copy self.types[type].ungrouped
  var outermost: int <- copy self.types[result].outermost
  {
    break-if outermost = Not-found
    result <- copy self.types[result].inner
    result <- flattened self, result
    result <- wrap-type self, outermost, result
  }
  return result
}

fn sequence-type? self: (addr program), type: int -> _: boolean {
  var result: boolean <- sequence-constructor? self.types[type].outermost
  return result
}

fn sequence-constructor? constructor: int -> _: boolean {
  {
    break-if constructor = Array
    break-if constructor = Stream
    return 0/false
  }
  return 1/true
}

# The bytes that a value takes in memory, or Not-found if its type does not tell.
fn size-of self: (addr program), grouped: int -> _: int {
  var type: int <- copy self.types[grouped].ungrouped
  var outermost: int <- copy self.types[type].outermost
  {
    break-if outermost != Not-found
    var size: int <- size-of-base self, type
    return size
  }
  {
    break-if outermost != Handle
    return 8
  }
  {
    break-if outermost = Addr
    break-if outermost = Offset
    return Not-found
  }
  return 4
}

fn size-of-base self: (addr program), type: int -> _: int {
  {
    var id: int <- copy self.types[type].record
    break-if id = Not-found
    return self.records[id].size
  }
  return self.types[type].size
}

fn fits-register? self: (addr program), type: int -> _: boolean {
  {
    break-if type = Byte-type
    var size: int <- size-of self, type
    break-if size = 4
    return 0/false
  }
  return 1/true
}
