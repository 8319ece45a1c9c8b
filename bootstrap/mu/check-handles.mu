# Where a statement wants an addr, a handle stands for its object. This looks those up, before the statement's
# types are checked.

fn prepare-arguments self: (addr program), callee: (addr function) {
  var position: int <- copy self.inouts
  var id: int <- copy callee.parameters
  {
    break-if id >= callee.results
    break-if position >= self.operand-count
    look-up-for self, self.slots[id].type, &self.operands[position]
    position <- increment
    id <- increment
    loop
  }
}

fn look-up-for self: (addr program), wanted: int, operand: (addr operand) {
  break-if operand.size != Handle-size
  break-if self.types[wanted].outermost != Addr
  look-up self, operand
}

fn prepare-inouts self: (addr program), form: (addr form) {
  {
    break-if form.operation != Op-copy
    look-up-for self, self.operands[0].type, &self.operands[1]
  }
  var first: (addr operand) <- copy &self.operands[self.inouts]
  {
    break-if form.first-shape != Shape-object
    break-if form.operation = Op-address
    break-if form.operation = Op-lookup
    prepare-base self, form.operation, first
  }
  break-if form.routine = Not-found
  look-up self, first
  break-if form.second-shape = None
  look-up self, &self.operands[1]
  break-if form.operation != Op-write-to-stream
  make-room self, first
}

# The first inout of `get`, `index`, `compute-offset` or `length`.
fn prepare-base self: (addr program), operation: int, base: (addr operand) {
  var outermost: int <- copy self.types[base.type].outermost
  {
    var starred?: boolean <- starred? self, base
    break-unless starred?
    break-if outermost = Handle
    break-if outermost = Stream
    break-if outermost = Not-found
    refuse-operand self, base, "the base cannot be a deref"
  }
  {
    break-if operation != Op-length
    require-elements self, base
    return
  }
  break-unless self.types[base.type].pointer?
  follow self, base
}

# Given the addr of a stream's handle, `write-to-stream` first creates the stream or moves it to a larger one.
fn make-room self: (addr program), stream: (addr operand) {
  var element: int <- inside-handle-addr self, stream.type
  element <- inside self, Stream, element
  break-if element = Not-found
  var size: int <- size-to-allocate self, element
  var first: int <- copy self.body.operand-count
  keep-operand self, stream
  keep-number self, size
  add-library-call self, "__reserve-element", first, 0
  follow self, stream
  look-up self, stream
}

# The `T` of an `(addr handle T)`, or Not-found.
fn inside-handle-addr self: (addr program), type: int -> _: int {
  var inner: int <- inside self, Addr, type
  inner <- inside self, Handle, inner
  return inner
}
