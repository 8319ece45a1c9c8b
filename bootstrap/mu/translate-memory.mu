# Arrays, handles and whole objects. Each check is a compare and a branch to code after the function's end.

const Allocation-header-size 4
const Largest-inline-object 16

# The operations that compute one word from an array or a handle.
fn translate-access self: (addr translator), statement: (addr statement), operation: int {
  var home: int, offset: int <- locate self, &self.program.body.operands[statement.outputs]
  var result: int <- copy home
  {
    break-if home != At-frame
    result <- borrow self, General-registers
    copy-to self.spare, result
  }
  access-into self, statement, operation, result
  write-store self, home, offset, result
}

fn access-into self: (addr translator), statement: (addr statement), operation: int, result: int {
  var object: (addr operand) <- copy &self.program.body.operands[statement.inouts]
  var second: int <- copy statement.inouts
  second <- increment
  {
    break-if operation != Op-lookup
    translate-lookup self, result, object
    return
  }
  {
    break-if operation != Op-compute-offset
    translate-compute-offset self, result, second, statement.size
    return
  }
  var array-access: array-access
  locate-array self, object, statement.size, &array-access
  {
    break-if operation != Op-length
    {
      break-if object.header-size != Stream-header-size
      break-if object.place != Place-indirect
      write-load self, result, array-access.base, 0
      var null: int <- skip-if-null self, result
      load-length self, result, &array-access
      place-label self, null, 1/named
      return
    }
    load-length self, result, &array-access
    return
  }
  {
    break-if operation != Op-index-by-offset
    index-by-offset self, result, &array-access, second
    return
  }
  var at: int, value: int <- locate self, &self.program.body.operands[second]
  {
    break-if at != At-number
    index-by-number self, result, &array-access, value
    return
  }
  var register: int <- in-general-register self, at, value
  index-by-register self, result, &array-access, register
}

fn locate-array self: (addr translator), object: (addr operand), element-size: int, array: (addr array-access) {
  var base: int, offset: int <- locate-memory self, object
  copy-to array.base, base
  copy-to array.offset, offset
  copy-to array.element-size, element-size
  var scale: int <- scale-for element-size
  copy-to array.scale, scale
  copy-to array.bytes, Not-found
  copy-to array.length, Not-found
  offset <- add object.header-size
  copy-to array.first-element, offset
  break-if object.header-size = Stream-header-size
  {
    break-if base = Ebp
    {
      break-if object.header-size = 0
      return
    }
    base <- add At-word
    write-binary self, "84/fault-if-null", base, 0, Eax
  }
  var size: int <- copy object.size
  size <- subtract object.header-size
  copy-to array.bytes, size
  {
    break-if element-size = 0
    size <- divide element-size
  }
  copy-to array.length, size
}

# The caller places the label.
fn skip-if-null self: (addr translator), register: int -> _: int {
  write-binary self, "85/test", register, 0, register
  var skip: int <- new-skip-label self
  write-jump-if self, If-equal, skip
  return skip
}

# x86 can scale an index by 1, 2, 4 or 8.
fn scale-for size: int -> _: int {
  {
    break-if size = 0
    break-if size > 8
    var shift: int <- trailing-zeros size
    shift-right size, shift
    break-if size != 1
    return shift
  }
  return Not-found
}

fn load-length self: (addr translator), result: int, array: (addr array-access) {
  {
    break-if array.length = Not-found
    write-load self, result, At-number, array.length
    return
  }
  var header: int <- word-behind array.base
  write-load self, result, header, array.offset
  var odd: int <- copy array.element-size
  break-if odd = 0
  # The division is exact, so multiplying by the inverse of the odd factor does it.
  var shift: int <- trailing-zeros odd
  write-shift-right self, result, shift
  odd <- shift-right shift
  break-if odd = 1
  var inverse: int <- inverse-of odd
  write-multiply self, result, result, inverse
}

# The number that an odd one multiplies with to give 1, modulo 2^32. Each of Newton's steps doubles the right bits.
fn inverse-of odd: int -> _: int {
  var guess: int <- copy odd
  {
    var product: int <- copy guess
    product <- multiply odd
    break-if product = 1
    product <- negate
    product <- add 2
    guess <- multiply product
    loop
  }
  return guess
}

fn index-by-number self: (addr translator), result: int, array: (addr array-access), position: int {
  var header: int <- word-behind array.base
  possible: {
    break-if position < 0
    var offset: int <- copy position
    offset <- multiply array.element-size
    break-if-overflow
    {
      break-if array.bytes = Not-found
      break-if offset >= array.bytes, possible
    }
    {
      break-if array.bytes != Not-found
      write-with-number self, "81 7/subop/compare", header, array.offset, offset
      var out-of-bounds: int <- index-failure self, array, At-number, position
      write-jump-if self, If-below-or-equal, out-of-bounds
    }
    offset <- add array.first-element
    write-address self, result, header, offset
    return
  }
  var failure: int <- index-failure self, array, At-number, position
  write-jump self, Not-found, failure
}

fn index-by-register self: (addr translator), result: int, array: (addr array-access), position: int {
  var failure: int <- index-failure self, array, position, 0
  var scaled: int <- compare-with-length self, result, array, position, failure
  write-jump-if self, If-above-or-equal, failure
  {
    break-if array.scale = Not-found
    write-element-address self, result, array, position, array.scale
    return
  }
  {
    break-if array.bytes = Not-found
    scaled <- work-register self, result, array.base, array.base
    write-multiply self, scaled, position, array.element-size
  }
  write-element-address self, result, array, scaled, 0
}

# Where only a product can be compared, returns the register that holds it.
fn compare-with-length self: (addr translator), result: int, array: (addr array-access), position: int, failure: int -> _: int {
  var header: int <- word-behind array.base
  {
    break-if array.length = Not-found
    write-with-number self, "81 7/subop/compare", position, 0, array.length
    return Not-found
  }
  {
    break-if array.element-size != 1
    write-binary self, "3b/compare", header, array.offset, position
    return Not-found
  }
  var work: int <- work-register self, result, array.base, position
  {
    break-if array.scale = Not-found
    load-length self, work, array
    write-binary self, "3b/compare", work, 0, position
    return Not-found
  }
  write-multiply self, work, position, array.element-size
  write-jump-if self, If-overflow, failure
  write-binary self, "3b/compare", header, array.offset, work
  return work
}

fn write-element-address self: (addr translator), result: int, array: (addr array-access), position: int, shift: int {
  write-scaled-address self, result, array.base, position, shift, array.first-element
}

fn index-by-offset self: (addr translator), result: int, array: (addr array-access), operand: int {
  var offset: int <- operand-in-register self, operand
  var size-at: int <- copy At-number
  var size: int <- copy array.bytes
  {
    break-if array.bytes = Not-found
    write-with-number self, "81 7/subop/compare", offset, 0, size
  }
  {
    break-if array.bytes != Not-found
    size-at <- word-behind array.base
    size <- copy array.offset
    write-binary self, "3b/compare", size-at, size, offset
  }
  var failure: int <- add-failure self, "__offset-failed", offset, 0, size-at, size, Not-found
  write-jump-if self, If-above-or-equal, failure
  write-element-address self, result, array, offset, 0
}

fn translate-compute-offset self: (addr translator), result: int, operand: int, element-size: int {
  var position: int <- operand-in-register self, operand
  var product: int <- work-register self, result, position, position
  write-multiply self, product, position, element-size
  var failure: int <- add-failure self, "__position-overflowed", position, 0, At-number, element-size, Not-found
  write-jump-if self, If-overflow, failure
  write-load self, result, product, 0
}

fn translate-lookup self: (addr translator), result: int, source: (addr operand) {
  var at: int, offset: int <- locate-memory self, source
  at <- add At-word
  copy-to self.spare, Not-found
  var id: int <- borrow self, General-registers
  write-load self, id, at, offset
  offset <- add 4
  write-load self, result, at, offset
  var empty: int <- skip-if-null self, result
  var allocation: int <- word-behind result
  write-binary self, "3b/compare", allocation, 0, id
  var failure: int <- add-failure self, "__lookup-failed", Not-found, 0, Not-found, 0, Not-found
  write-jump-if self, If-not-equal, failure
  write-with-number self, "81 0/subop/add", result, 0, Allocation-header-size
  place-label self, empty, 1/named
}

# The result's register, unless the statement still needs what is in it.
fn work-register self: (addr translator), result: int, first: int, second: int -> _: int {
  {
    break-if result = first
    break-if result = second
    return result
  }
  var register: int <- borrow self, General-registers
  return register
}

fn translate-object-operation self: (addr translator), statement: (addr statement), form: (addr form) {
  {
    break-if statement.size > Largest-inline-object
    var odd-bytes: int <- copy statement.size
    odd-bytes <- and 3
    break-if odd-bytes != 0
    {
      break-if form.operation != Op-copy-object
      copy-small-object self, statement
      return
    }
    break-if form.operation != Op-clear-object
    clear-small-object self, statement
    return
  }
  write-push self, At-number, statement.size
  var bytes: int <- push-arguments self, statement
  bytes <- add 4
  call-named-routine self, form.routine, bytes
}

fn copy-small-object self: (addr translator), statement: (addr statement) {
  var operand: int <- copy statement.inouts
  var from: int <- operand-in-register self, operand
  from <- add At-word
  operand <- increment
  var to: int <- operand-in-register self, operand
  to <- add At-word
  var word: int <- borrow self, General-registers
  var offset: int <- copy 0
  {
    break-if offset = statement.size
    write-load self, word, from, offset
    write-store self, to, offset, word
    offset <- add 4
    loop
  }
}

fn clear-small-object self: (addr translator), statement: (addr statement) {
  var object: int <- operand-in-register self, statement.inouts
  object <- add At-word
  var offset: int <- copy 0
  {
    break-if offset = statement.size
    emit-opcode self, "c7 0/subop/copy"
    emit-rm32 self, object, offset
    end-with-immediate self, 0, 0/long
    offset <- add 4
    loop
  }
}

fn index-failure self: (addr translator), array: (addr array-access), at: int, value: int -> _: int {
  {
    break-if array.length = Not-found
    var known: int <- add-failure self, "__index-failed", at, value, At-number, array.length, Not-found
    return known
  }
  var header: int <- word-behind array.base
  var label: int <- add-failure self, "__element-failed", at, value, header, array.offset, array.element-size
  return label
}

# Returns the label of a call with two locations and a number as its arguments. Any may be Not-found.
fn add-failure self: (addr translator), routine: (addr array byte), first-at: int, first: int, second-at: int, second: int, third: int -> _: int {
  var room: int <- length self.failures
  grow-if-full &self.failures, room, self.failure-count
  var failure: (addr failure) <- copy &self.failures[self.failure-count]
  var label: int <- make-label Label-fail, self.failure-count
  increment self.failure-count
  var name: int <- name-for self, routine
  copy-to failure.line, self.line
  copy-to failure.routine, name
  copy-to failure.first.at, first-at
  copy-to failure.first.value, first
  copy-to failure.second.at, second-at
  copy-to failure.second.value, second
  copy-to failure.third, third
  return label
}

fn write-failures self: (addr translator) {
  var number: int <- copy 0
  {
    break-if number = self.failure-count
    var label: int <- make-label Label-fail, number
    place-label self, label, 1/named
    write-failure self, &self.failures[number]
    number <- increment
    loop
  }
  copy-to self.failure-count, 0
}

fn write-failure self: (addr translator), failure: (addr failure) {
  mark-line self, failure.line, 0, 0
  {
    break-if failure.third = Not-found
    write-push self, At-number, failure.third
  }
  {
    break-if failure.first.at = Not-found
    write-push self, failure.second.at, failure.second.value
    write-push self, failure.first.at, failure.first.value
  }
  call-named-routine self, failure.routine, 0
}
