# Types as numbers. Each is made once, so two types are the same when their numbers are equal.
#
# A type is a base, or a constructor and another type: `(addr array int)` is Addr of Array of int.
# A capacity belongs to a variable, not to its type.

fn define-fixed-types self: (addr program) {
  define-built-in-type self, "int"
  define-built-in-type self, "boolean"
  define-built-in-type self, "byte"
  define-built-in-type self, "code-point"
  define-built-in-type self, "code-point-utf8"
  define-built-in-type self, "float"
  new-base self, Kind-built-in  # Number-type
  new-base self, Kind-built-in  # Zero-type
  define-built-in-type self, "slice"
  new-base self, Kind-built-in  # Refused-type
  wrap-type self, Array, Byte-type  # Bytes-type
  wrap-type self, Addr, Bytes-type  # String-type
}

fn define-built-in-type self: (addr program), spelling: (addr array byte) {
  var name: int <- name-of-string self, spelling
  var type: int <- new-base self, Kind-built-in
  set-fact self, name, Fact-built-in-type, type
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

fn new-base self: (addr program), kind: int -> _: int {
  var facts: (addr int-vector) <- get self, type-facts
  var count: int <- copy facts.count
  var type: int <- copy count
  type <- divide Facts-per-type
  count <- add Facts-per-type
  pad-ints facts, count, Not-found
  set-type-fact self, type, Type-outermost, None
  set-type-fact self, type, Type-inner, type
  set-type-fact self, type, Type-base, type
  set-type-fact self, type, Type-ungrouped, type
  set-type-fact self, type, Type-addr-count, 0
  set-type-fact self, type, Type-kind, kind
  return type
}

# The type `(constructor inner)`.
fn wrap-type self: (addr program), constructor: int, inner: int -> _: int {
  var type: int <- type-fact self, inner, constructor
  {
    break-if type != Not-found
    type <- new-base self, Kind-built-in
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
  return type
}

# The type of a name that is not built in: a record, a type parameter or an opaque type.
fn type-named self: (addr program), name: int -> _: int {
  var id: int <- visible self, name, Fact-record
  {
    # The library leaves these undefined, and means the program's types of these names if there are any.
    break-if id != Not-found
    break-if name < Name-buffered-file
    break-if name > Name-kernel-string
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
    type <- new-base self, Kind-opaque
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

fn sequence-type? self: (addr program), type: int -> _: boolean {
  {
    var outermost: int <- type-fact self, type, Type-outermost
    break-if outermost < Array
    break-if outermost > Stream
    return 1/true
  }
  return 0/false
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
    break-if outermost != None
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
    break-if type != Byte-type
    return 1
  }
  {
    break-if type != Slice-type
    return 8
  }
  {
    break-if type > Refused-type
    return 4
  }
  var id: int <- type-fact self, type, Type-record
  {
    break-if id = Not-found
    var records: (addr array record) <- lookup self.records
    var record: (addr record) <- index records, id
    return record.size
  }
  return Not-found
}

fn fits-register? self: (addr program), type: int -> _: boolean {
  {
    break-if type <= Zero-type
    var size: int <- size-of self, type
    break-if size = 4
    return 0/false
  }
  return 1/true
}
