# Operands that lead somewhere: fields, elements, `*` and `&`.
#
#   operand  = "&"? place
#   place    = "*"? NAME ("." NAME | "[" position "]")*
#   position = an operand without brackets
#
# A name may hold any of these signs, and a declared one wins at each step.

# The operand's word is not itself a variable, a constant or a literal.
fn read-path-operand self: (addr program), operand: (addr operand) {
  var start: int <- copy operand.word.start
  {
    break-if self.sources.text.bytes[start] != '&'
    var end: int <- first-name-end self, start, operand.word.end
    var declared?: boolean <- declared? self, start, end
    break-if declared?
    start <- increment
    read-place self, start, operand
    require-addr self, operand
    var part?: boolean <- copy 1/true
    {
      break-if self.sources.text.bytes[start] != '*'
      part? <- copy 0/false
    }
    move-to-addr self, operand, part?
    return
  }
  read-place self, start, operand
}

fn declared? self: (addr program), start: int, end: int -> _: boolean {
  var name: int <- name-of-range self, start, end
  var id: int <- fact self, name, Fact-variable
  {
    break-if id != Not-found
    id <- visible self, name, Fact-constant, Fact-library-constant
    break-if id != Not-found
    return 0/false
  }
  return 1/true
}

# A name in a path ends at a dot, and at a bracket unless it is declared with it.
fn first-name-end self: (addr program), start: int, end: int -> _: int {
  var dot: int <- find-byte self.sources.text.bytes, start, end, '.'
  var bracket: int <- find-byte self.sources.text.bytes, start, dot, '['
  {
    break-if bracket = dot
    var declared?: boolean <- declared? self, start, dot
    break-if declared?
    return bracket
  }
  return dot
}

# The place goes from `start` to the end of the operand's word.
fn read-place self: (addr program), start: int, operand: (addr operand) {
  {
    break-if self.sources.text.bytes[start] != '*'
    increment start
    read-path self, start, operand
    {
      break-if self.types[operand.type].pointer?
      refuse-operand self, operand, "an addr or a handle is needed here"
    }
    follow self, operand
    return
  }
  read-path self, start, operand
}

fn read-path self: (addr program), start: int, operand: (addr operand) {
  var position: int <- copy operand.word.end
  {
    break-if start = operand.word.start
    # After a sign, the rest may be one name.
    var declared?: boolean <- declared? self, start, position
    break-unless declared?
    read-name self, start, position, operand
    return
  }
  position <- first-name-end self, start, position
  read-name self, start, position, operand
  {
    break-if position = operand.word.end
    var sign: int <- copy self.sources.text.bytes[position]
    position <- increment
    follow-all self, operand
    break-if self.refused?
    {
      break-if sign != '.'
      position <- read-next-field self, position, operand
    }
    loop-if sign = '.'
    {
      break-if sign = '['
      refuse-operand self, operand, "a field or an element is followed by `.` or `[`"
    }
    position <- read-next-element self, position, operand
    loop
  }
}

# Returns where the field's name ends.
fn read-next-field self: (addr program), start: int, record: (addr operand) -> _: int {
  var end: int <- find-byte self.sources.text.bytes, start, record.word.end, '.'
  var name: int <- name-of-range self, start, end
  {
    var bracket: int <- find-byte self.sources.text.bytes, start, end, '['
    break-if bracket = end
    var id: int <- copy self.types[record.type].record
    id <- find-field self, id, name
    break-if id != Not-found
    end <- copy bracket
    name <- name-of-range self, start, end
  }
  select-field self, record, name
  return end
}

# Turns a record into one of its fields.
fn select-field self: (addr program), operand: (addr operand), name: int {
  var id: int <- require-field self, operand, operand.type, name
  break-if self.refused?
  require-memory self, operand
  var field: (addr field) <- copy &self.fields[id]
  give-type operand, field.type, field.size
  add-to operand.value, field.offset
  break-if field.length = Not-found
  copy-to operand.header-size, 0
}

# The field of this type that has this name. The operand is to blame if there is none.
fn require-field self: (addr program), operand: (addr operand), type: int, name: int -> _: int {
  var record: int <- copy self.types[type].record
  var id: int <- find-field self, record, name
  {
    break-if record = Not-found
    {
      break-if id = Not-found
      break-if self.fields[id].type = Refused-type
      return id
    }
    {
      break-if id != Not-found
      break-if self.records[record].broken?
      refuse-operand self, operand, "the record has no such field"
    }
    refuse-quietly self
  }
  refuse-operand self, operand, "a record or the addr of one is needed here"
  return Not-found
}

# `start` follows the opening bracket. Returns what follows the closing one.
fn read-next-element self: (addr program), start: int, object: (addr operand) -> _: int {
  var position: operand
  var end: int <- find-byte self.sources.text.bytes, start, object.word.end, ']'
  var inner: int <- find-byte self.sources.text.bytes, start, end, '['
  {
    break-if end = start
    break-if end = object.word.end
    break-if inner != end
    var element: int, size: int <- require-elements self, object
    copy-to position.word.start, start
    copy-to position.word.end, end
    var name: int <- name-of-range self, start, end
    read-operand self, name, &position
    {
      break-if position.type = Byte-type
      require-int self, &position
    }
    break-if self.refused?
    element <- wrap-type self, Addr, element
    var form: int <- fact self, Name-index, Fact-form
    add-step self, form, size, object, &position, element
    dereference self, object
    end <- increment
    return end
  }
  refuse-operand self, object, "the brackets hold one literal, constant, variable or field"
  return object.word.end
}

# Turns an operand into the array or the stream that it is or leads to. Returns the type and the size of an element.
fn require-elements self: (addr program), object: (addr operand) -> _: int, _: int {
  follow-all self, object
  var element: int <- inside self, Array, object.type
  {
    break-if element != Not-found
    element <- inside self, Stream, object.type
    copy-to object.header-size, Stream-header-size
  }
  {
    break-if element = Not-found
    var size: int <- size-of self, element
    break-if size = Not-found
    return element, size
  }
  refuse-operand self, object, "an array or a stream whose elements have a size is needed here"
  return Refused-type, 0
}

fn require-addr self: (addr program), object: (addr operand) {
  require-memory self, object
  break-if object.header-size != 0
  refuse-operand self, object, "an array field has no addr of its own"
}

fn require-writable self: (addr program), target: (addr operand) {
  break-if target.origin != Origin-table
  refuse-operand self, target, "a table cannot change"
}

# Whether it is `*p`. The place of a first field is the same, so only the spelling tells them apart.
fn starred? self: (addr program), operand: (addr operand) -> _: boolean {
  {
    break-if operand.place != Place-indirect
    break-if self.sources.text.bytes[operand.word.start] != '*'
    return 1/true
  }
  return 0/false
}
