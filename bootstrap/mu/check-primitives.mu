# Finds the row of the primitives table that fits a statement, and checks the types of those that work on one word.
#
# A row tells where operands may be. Their types are checked here and in check-objects.mu: an addr, a
# handle or an offset only ever gets a value of its own type, so none can be forged.

# A form that Mu has always had is the primitive. Otherwise a function of the same name comes first.
fn check-primitive self: (addr program), name: int, first-form: int {
  {
    break-if name != Name-get
    check-get self, first-form
    return
  }
  var id: int <- fitting-form self, first-form
  instead: {
    {
      break-if id = Not-found
      var forms: (addr array form) <- lookup self.primitives.forms
      var form: (addr form) <- index forms, id
      break-if form.added? = 0/false, instead
    }
    var side: int <- copy self.side
    {
      # A `lookup` whose result is dropped is an ordinary call.
      break-if name != Name-lookup
      break-if self.outputs != self.inouts
      side <- copy Side-library
    }
    var function: int <- function-of self, side, name
    break-if function = Not-found
    check-call self, function
    return
  }
  {
    break-if id = Not-found
    apply-form self, id
    return
  }
  refuse-word self, self.verb, "the primitive has no form for these operands"
}

# The first form from `id` on that fits the statement, or Not-found.
fn fitting-form self: (addr program), id: int -> _: int {
  var class: int <- output-class self
  var first: int <- inout-shapes self, 0
  var second: int <- inout-shapes self, 1
  var forms: (addr array form) <- lookup self.primitives.forms
  {
    var count: int <- copy self.body.operand-count
    count <- subtract self.inouts
    break-if count > 2
    var candidate: int <- copy id
    {
      var form: (addr form) <- index forms, candidate
      {
        var fits?: boolean <- form-fits? form, class, first, second
        break-if fits? = 0/false
        {
          break-if form.operation != Op-index
          candidate <- index-form self, candidate, form.next
        }
        return candidate
      }
      candidate <- copy form.next
      loop-if candidate != Not-found
    }
  }
  return Not-found
}

# The output of a form that only writes the statement's: None, Writes-general or Writes-xmm. Not-found for several.
fn output-class self: (addr program) -> _: int {
  var count: int <- copy self.inouts
  count <- subtract self.outputs
  {
    break-if count != 0
    return None
  }
  {
    break-if count != 1
    var operands: (addr array operand) <- lookup self.body.operands
    var output: (addr operand) <- index operands, self.outputs
    {
      break-if output.float? = 0/false
      return Writes-xmm
    }
    return Writes-general
  }
  return Not-found
}

# All the shapes that an inout has, or None if the statement has no such inout.
fn inout-shapes self: (addr program), which: int -> _: int {
  add-to which, self.inouts
  {
    break-if which < self.body.operand-count
    return None
  }
  var operands: (addr array operand) <- lookup self.body.operands
  var operand: (addr operand) <- index operands, which
  # The rule of each operation that takes an object finds it, since an addr may stand for one.
  var shapes: int <- copy Shape-object
  {
    break-if operand.float? = 0/false
    shapes <- or Shape-float
    {
      break-if operand.place = Place-register
      shapes <- or Shape-float-in-memory
      break-if operand.place = Place-literal
      shapes <- or Shape-float-target
    }
    return shapes
  }
  shapes <- or Shape-word
  {
    break-if operand.variable = Not-found
    shapes <- or Shape-int
    break-if operand.place = Place-register
    shapes <- or Shape-int-in-memory
    shapes <- or Shape-int-target
  }
  {
    break-if operand.place != Place-literal
    shapes <- or Shape-number
  }
  {
    break-if operand.place != Place-text
    shapes <- or Shape-text
  }
  return shapes
}

fn form-fits? form: (addr form), class: int, first: int, second: int -> _: boolean {
  var row: (addr form) <- copy form
  {
    break-if row.output != class
    var fits?: boolean <- shape-fits? row.first-shape, first
    break-if fits? = 0/false
    fits? <- shape-fits? row.second-shape, second
    return fits?
  }
  return 0/false
}

fn shape-fits? wanted: int, shapes: int -> _: boolean {
  {
    break-if wanted = shapes
    and-with shapes, wanted
    break-if shapes != 0
    return 0/false
  }
  return 1/true
}

# The two forms of `index` differ in the type of the position.
fn index-form self: (addr program), by-int: int, by-offset: int -> _: int {
  var operands: (addr array operand) <- lookup self.body.operands
  var last: int <- copy self.body.operand-count
  last <- decrement
  var position: (addr operand) <- index operands, last
  {
    var outermost: int <- type-fact self, position.type, Type-outermost
    break-if outermost != Offset
    return by-offset
  }
  return by-int
}

fn apply-form self: (addr program), id: int {
  var forms: (addr array form) <- lookup self.primitives.forms
  var form: (addr form) <- index forms, id
  var operands: (addr array operand) <- lookup self.body.operands
  # A statement's operands are consecutive: its output, if any, and then its inouts.
  var position: int <- copy self.outputs
  var first: (addr operand) <- index operands, position
  position <- increment
  var second: (addr operand) <- index operands, position
  {
    break-if form.updates? = 0/false
    require-old-value self, first
  }
  var size: int <- copy 0
  rule: {
    {
      break-if form.first-shape = Shape-object
      break-if form.routine != Not-found
      check-word-primitive self, form.operation, first, second
      break rule
    }
    {
      # `address p.x` must fail through null like `get`, or it would give a small addr that is not null.
      break-if form.operation != Op-address
      break-if second.place != Place-indirect
      var text: (addr array byte) <- lookup self.sources.text.bytes
      var sigil: int <- byte-at text, second.word.start
      break-if sigil = '*'
      var get-form: int <- fact self, Name-get, Fact-form
      apply-form self, get-form
      return
    }
    position <- increment
    var third: (addr operand) <- index operands, position
    size <- check-object-primitive self, form, first, second, third
  }
  break-if self.refused? != 0/false
  change-flags self, form.flags, second.place
  add-statement self, Action-primitive, id, size, Not-found
}

# A variable that is being declared starts from the one whose register it takes, so there must be one.
fn require-old-value self: (addr program), output: (addr operand) {
  var variables: (addr array variable) <- lookup self.body.variables
  var variable: (addr variable) <- index variables, output.variable
  break-if variable.declared-at != self.body.statement-count
  break-if variable.hides != Not-found
  # A refused declaration may have been meant to fill the register.
  break-if self.failed? != 0/false
  refuse-operand self, output, "the variable is read before it has a value"
}

fn check-word-primitive self: (addr program), operation: int, first: (addr operand), second: (addr operand) {
  {
    break-if operation != Op-copy
    check-copy self, first, second
    return
  }
  {
    break-if operation != Op-compare
    check-compare self, first, second
    return
  }
  {
    break-if operation != Op-copy-byte
    check-copy-byte self, first, second
    return
  }
  {
    break-if operation != Op-int-to-float
    require-int self, second
    return
  }
  {
    break-if operation != Op-round
    require-int self, first
    return
  }
  check-arithmetic self
  break-if operation != Op-reinterpret
  break-if second.type != Byte-type
  refuse-operand self, second, "an int is needed here"
}

fn check-arithmetic self: (addr program) {
  var operands: (addr array operand) <- lookup self.body.operands
  var position: int <- copy self.outputs
  {
    break-if position >= self.body.operand-count
    var operand: (addr operand) <- index operands, position
    position <- increment
    var scalar?: boolean <- scalar-type? self, operand.type
    loop-if scalar? != 0/false
    refuse-operand self, operand, "arithmetic works only on numbers"
  }
}

# `copy` and `copy-to`
fn check-copy self: (addr program), target: (addr operand), source: (addr operand) {
  narrow-to-first-field self, target, source
  require-word self, target
  require-word self, source
  {
    break-if target.type != Byte-type
    check-copy-into-byte self, target, source
    return
  }
  var scalar?: boolean <- scalar-type? self, target.type
  break-if scalar? != 0/false
  var outermost: int <- type-fact self, target.type, Type-outermost
  {
    break-if outermost != Addr
    break-if target.type != source.type
    copy-addr self, source, target
  }
  break-if target.type = source.type
  {
    break-if source.type != Zero-type
    break-if outermost = Not-found
    break-if outermost = Group
    return
  }
  {
    # The library may make an addr of any word.
    break-if self.side != Side-library
    break-if outermost != Addr
    return
  }
  refuse-operand self, source, "this has the wrong type for the copy"
}

fn check-copy-into-byte self: (addr program), target: (addr operand), source: (addr operand) {
  {
    break-if source.place != Place-literal
    require-byte-range self, source
    return
  }
  {
    break-if source.type != Byte-type
    break-if target.place != Place-register
    return
  }
  refuse-operand self, source, "this reaches a byte only through `copy-byte` or `copy-byte-to`"
}

# `copy-byte` and `copy-byte-to`
fn check-copy-byte self: (addr program), target: (addr operand), source: (addr operand) {
  {
    break-if target.type != Byte-type
    break-if target.place = Place-frame
    require-word self, source
    {
      break-if target.place != Place-indirect
      require-byte-range self, source
    }
    return
  }
  refuse-operand self, target, "a byte in a register, or the deref of an `(addr byte)`, is needed here"
}

fn check-compare self: (addr program), left: (addr operand), right: (addr operand) {
  require-word self, left
  require-word self, right
  var scalar?: boolean <- scalar-type? self, left.type
  break-if scalar? != 0/false
  break-if left.type = right.type
  {
    break-if right.type != Zero-type
    var outermost: int <- type-fact self, left.type, Type-outermost
    break-if outermost != Addr
    return
  }
  refuse-operand self, right, "the operands' types cannot be compared"
}

fn require-word self: (addr program), operand: (addr operand) {
  var fits?: boolean <- fits-register? self, operand.type
  break-if fits? != 0/false
  refuse-operand self, operand, "this is not a single word"
}

# An int or an integer literal.
fn require-int self: (addr program), operand: (addr operand) {
  break-if operand.type = Int-type
  break-if operand.type = Number-type
  break-if operand.type = Zero-type
  refuse-operand self, operand, "an int is needed here"
}

# Anything but a literal passes.
fn require-byte-range self: (addr program), operand: (addr operand) {
  break-if operand.place != Place-literal
  compare operand.value, 0xff
  break-if-addr<=
  refuse-operand self, operand, "the number does not fit in a byte"
}
