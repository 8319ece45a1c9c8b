# Makes the bytes of a slice last as long as the slice, by putting on the heap each stream that a slice could outlive.
#
# Mu has no globals, and no result holds a slice. So a slice can outlast a stream variable only in memory that an
# earlier variable of the same function leads to, and that variable's type shows it. The stream is checked as if it were
# on the stack. When the function is done, its variable becomes the addr of the stream.

fn note-slice-holder self: (addr program), type: int {
  var base: int <- base-type self, type
  {
    break-if base = Slice-type
    break-if self.types[base].record = Not-found
    or-with self.has-slice-holder?, self.has-slice-fields?
  }
  break-if base != Slice-type
  copy-to self.has-slice-holder?, 1/true
}

# What is left of a type without its constructors.
fn base-type self: (addr program), type: int -> _: int {
  var base: int <- copy type
  {
    break-if self.types[base].outermost = Not-found
    base <- copy self.types[base].inner
    loop
  }
  return base
}

# Adds the statement that creates a variable which was declared on the stack.
fn create-variable self: (addr program), id: int {
  var variable: (addr variable) <- copy &self.body.variables[id]
  {
    break-unless self.has-slice-holder?
    var element: int <- inside self, Stream, variable.type
    break-if element != Byte-type
    copy-to variable.on-heap?, 1/true
    var first: int <- copy self.body.operand-count
    var output: operand
    copy-to output.place, Place-register
    copy-to output.variable, id
    give-type &output, Int-type, 4
    keep-operand self, &output
    keep-number self, self.capacity
    add-library-call self, "__new-byte-stream", first, 1
    return
  }
  add-statement self, Action-declare, id, 0, Not-found
}

fn point-at-heap-streams self: (addr program) {
  break-unless self.has-slice-holder?
  var position: int <- copy -1
  {
    position <- increment
    break-if position = self.body.operand-count
    var operand: (addr operand) <- copy &self.body.operands[position]
    loop-if operand.place != Place-frame
    loop-unless self.body.variables[operand.variable].on-heap?
    copy-to operand.place, Place-indirect
    loop
  }
  var maker: int <- library-function self, "__new-byte-stream"
  position <- copy self.functions[maker].results
  var result: (addr slot) <- copy &self.slots[position]
  position <- copy -1
  {
    position <- increment
    break-if position = self.body.variable-count
    var variable: (addr variable) <- copy &self.body.variables[position]
    loop-unless variable.on-heap?
    copy-to variable.home, Home-automatic
    copy-to variable.size, 4
    copy-to variable.header-size, 0
    copy-to variable.type, result.type
    copy-object &result.type-text, &variable.type-text
    loop
  }
}
