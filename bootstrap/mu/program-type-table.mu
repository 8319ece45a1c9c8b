# Types as numbers. Each is made once, so two types are the same when their numbers are equal.
#
# A type is a base, or a constructor and another type: `(addr array int)` is Addr of Array of int.
# A capacity belongs to a variable, not to its type.

fn define-fixed-types self: (addr program) {
  fix-type self, Int-type, Kind-scalar, 4
  fix-type self, Byte-type, Kind-scalar, 1
  fix-type self, Float-type, Kind-scalar, 4
  fix-type self, Number-type, Kind-scalar, 4
  fix-type self, Zero-type, Kind-scalar, 4
  fix-type self, Slice-type, Kind-other, 8
  fix-type self, Refused-type, Kind-other, 4
  make-wrapped self, Bytes-type, Array, Byte-type
  make-wrapped self, String-type, Addr, Bytes-type
  name-built-in-types self
}

fn fix-type self: (addr program), type: int, kind: int, size: int {
  make-base self, type, kind
  set-type-fact self, type, Type-size, size
}

fn name-built-in-types self: (addr program) {
  set-fact-of-string self, "int", Fact-built-in-type, Int-type
  set-fact-of-string self, "byte", Fact-built-in-type, Byte-type
  set-fact-of-string self, "float", Fact-built-in-type, Float-type
  set-fact-of-string self, "slice", Fact-built-in-type, Slice-type
  define-word-type self, "boolean"
  define-word-type self, "code-point"
  define-word-type self, "code-point-utf8"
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
fn define-word-type self: (addr program), spelling: (addr array byte) {
  var type: int <- next-type self
  fix-type self, type, Kind-scalar, 4
  set-fact-of-string self, spelling, Fact-built-in-type, type
}

fn type-fact self: (addr program), type: int, column: int -> _: int {
  var position: int <- copy type
  position <- multiply Facts-per-type
  position <- add column
  var facts: (addr array int) <- lookup self.type-facts.items
  var cell: (addr int) <- index facts, position
  return *cell
}

fn set-type-fact self: (addr program), type: int, column: int, value: int {
  var position: int <- copy type
  position <- multiply Facts-per-type
  position <- add column
  var facts: (addr int-vector) <- get self, type-facts
  set-int-at facts, position, value
}

# The first number that no type has.
fn next-type self: (addr program) -> _: int {
  var type: int <- copy self.type-facts.count
  type <- divide Facts-per-type
  return type
}

fn new-base self: (addr program), kind: int -> _: int {
  var type: int <- next-type self
  make-base self, type, kind
  return type
}

fn make-base self: (addr program), type: int, kind: int {
  var facts: (addr int-vector) <- get self, type-facts
  var count: int <- copy type
  count <- increment
  count <- multiply Facts-per-type
  pad-ints facts, count, Not-found
  set-type-fact self, type, Type-inner, type
  set-type-fact self, type, Type-base, type
  set-type-fact self, type, Type-ungrouped, type
  set-type-fact self, type, Type-addr-count, 0
  set-type-fact self, type, Type-kind, kind
}

# The type `(constructor inner)`.
fn wrap-type self: (addr program), constructor: int, inner: int -> _: int {
  var type: int <- type-fact self, inner, constructor
  {
    break-if type != Not-found
    type <- next-type self
    make-wrapped self, type, constructor, inner
  }
  return type
}

fn make-wrapped self: (addr program), type: int, constructor: int, inner: int {
  make-base self, type, Kind-other
  set-type-fact self, inner, constructor, type
  set-type-fact self, type, Type-outermost, constructor
  set-type-fact self, type, Type-inner, inner
  var base: int <- type-fact self, inner, Type-base
  set-type-fact self, type, Type-base, base
  var addrs: int <- type-fact self, inner, Type-addr-count
  {
    break-if constructor != Addr
    addrs <- increment
  }
  set-type-fact self, type, Type-addr-count, addrs
  break-if constructor != Group
  var ungrouped: int <- type-fact self, inner, Type-ungrouped
  set-type-fact self, type, Type-ungrouped, ungrouped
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
    var records: (addr array record) <- lookup self.records
    var record: (addr record) <- index records, id
    return record.type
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
    set-type-fact self, type, Type-kind, Kind-parameter
  }
  return type
}

# The `T` of a `(constructor T)`, or Not-found for any other type. So calls can be chained.
fn inside self: (addr program), constructor: int, type: int -> _: int {
  {
    break-if type = Not-found
    var outermost: int <- type-fact self, type, Type-outermost
    break-if outermost != constructor
    var inner: int <- type-fact self, type, Type-inner
    inner <- type-fact self, inner, Type-ungrouped
    return inner
  }
  return Not-found
}

fn scalar-type? self: (addr program), type: int -> _: boolean {
  {
    var kind: int <- type-fact self, type, Type-kind
    break-if kind = Kind-scalar
    return 0/false
  }
  return 1/true
}

fn number-literal-type? type: int -> _: boolean {
  {
    break-if type = Number-type
    break-if type = Zero-type
    return 0/false
  }
  return 1/true
}

fn sequence-type? self: (addr program), type: int -> _: boolean {
  var outermost: int <- type-fact self, type, Type-outermost
  var result: boolean <- sequence-constructor? outermost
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

# The type parameter that a type ends in, or Not-found.
fn type-parameter-of self: (addr program), type: int -> _: int {
  var base: int <- type-fact self, type, Type-base
  {
    var kind: int <- type-fact self, base, Type-kind
    break-if kind != Kind-parameter
    return base
  }
  return Not-found
}

# The bytes that a value takes in memory, or Not-found if its type does not tell.
fn size-of self: (addr program), grouped: int -> _: int {
  var type: int <- type-fact self, grouped, Type-ungrouped
  var outermost: int <- type-fact self, type, Type-outermost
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
    var id: int <- type-fact self, type, Type-record
    break-if id = Not-found
    var records: (addr array record) <- lookup self.records
    var record: (addr record) <- index records, id
    return record.size
  }
  var size: int <- type-fact self, type, Type-size
  return size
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
