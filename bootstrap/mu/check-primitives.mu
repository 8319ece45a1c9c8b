# Finds the row of the primitives table that fits a statement, and checks the types of those that work on one word.
#
# A row tells where operands may be. Their types are checked here and in check-objects.mu: an addr, a
# handle or an offset only ever gets a value of its own type, so none can be forged.

# A form that Mu has always had is the primitive. Otherwise a function of the same name comes first.
fn choose-form self: (addr program), name: int, first-form: int {
  copy-to self.callee, Not-found
  var id: int <- fitting-form self, first-form
  {
    break-if name != Name-get
    id <- get-form self, first-form
  }
  instead: {
    break-if name = Name-get
    {
      break-if id = Not-found
      break-unless self.primitives.forms[id].added?, instead
    }
    var side: int <- copy self.side
    {
      # A `lookup` whose result is dropped is an ordinary call.
      break-if name != Name-lookup
      break-if self.inouts != 0
      side <- copy Side-library
    }
    var function: int <- function-of self, side, name
    break-if function = Not-found
    copy-to self.callee, function
    return
  }
  copy-to self.form, id
  break-if id != Not-found
  refuse-word self, self.verb, "the primitive has no form for these operands"
}

# `out <- get record, field` has a word that is no operand. Returns Not-found if the statement is not so.
fn get-form self: (addr program), form: int -> _: int {
  {
    break-if self.inouts != 1
    var words: int <- copy self.word-count
    words <- subtract self.verb
    break-if words != 3
    return form
  }
  return Not-found
}

# The first form from `id` on that fits the statement, or Not-found.
fn fitting-form self: (addr program), id: int -> _: int {
  var class: int <- output-class self
  var first: int <- inout-shapes self, 0
  var second: int <- inout-shapes self, 1
  {
    var count: int <- copy self.operand-count
    count <- subtract self.inouts
    break-if count > 2
    var candidate: int <- copy id
    {
      var form: (addr form) <- copy &self.primitives.forms[candidate]
      {
        var fits?: boolean <- form-fits? form, class, first, second
        break-unless fits?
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

# The output of a form that only writes the statement's, or Not-found.
fn output-class self: (addr program) -> _: int {
  {
    break-if self.inouts != 0
    return None
  }
  {
    break-if self.inouts != 1
    {
      break-unless self.operands[0].float?
      return Writes-xmm
    }
    return Writes-general
  }
  {
    break-if self.inouts != 2
    break-if self.operands[0].float?
    break-if self.operands[1].float?
    return Writes-pair
  }
  return Not-found
}

# All the shapes that an inout has, or None if the statement has no such inout.
fn inout-shapes self: (addr program), which: int -> _: int {
  add-to which, self.inouts
  {
    break-if which < self.operand-count
    return None
  }
  var operand: (addr operand) <- copy &self.operands[which]
  # The rule of each operation that takes an object finds it, since an addr may stand for one.
  var shapes: int <- copy Shape-object
  {
    break-unless operand.float?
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
  {
    break-if form.output != class
    var fits?: boolean <- shape-fits? form.first-shape, first
    break-unless fits?
    fits? <- shape-fits? form.second-shape, second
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
  var last: int <- copy self.operand-count
  last <- decrement
  {
    var outermost: int <- copy self.operands[last].type
    outermost <- copy self.types[outermost].outermost
    break-if outermost != Offset
    return by-offset
  }
  return by-int
}

fn apply-form self: (addr program), id: int {
  var form: (addr form) <- copy &self.primitives.forms[id]
  var first: (addr operand) <- copy &self.operands[0]
  var second: (addr operand) <- copy &self.operands[1]
  {
    var target: int <- copy Shape-int-target
    target <- or Shape-float-target
    target <- and form.first-shape
    break-if target = 0
    require-writable self, first
  }
  {
    break-unless form.updates?
    require-old-value self, first
  }
  var size: int <- copy 0
  rule: {
    {
      break-if form.first-shape = Shape-object
      break-if form.routine != Not-found
      check-word-primitive self, form.operation, first, second
      # `copy-byte` copies a byte to a register in one instruction.
      break-if form.name != Name-copy, rule
      break-if second.size != 1, rule
      var copy-byte: int <- name-of-string self, "copy-byte"
      copy-byte <- fact self, copy-byte, Fact-form
      copy-to id, copy-byte
      break rule
    }
    {
      break-if form.operation != Op-get
      var last: int <- copy self.word-count
      last <- decrement
      select-field self, second, self.words[last].name
    }
    {
      # `address p.x` must fail through null like `get`, or it would give a small addr that is not null.
      break-if form.operation != Op-address
      break-if second.place != Place-indirect
      var starred?: boolean <- starred? self, second
      break-if starred?
      var get: int <- fact self, Name-get, Fact-form
      copy-to id, get
    }
    size <- check-object-primitive self, form, first, second, &self.operands[2]
  }
  break-if self.refused?
  change-flags self, self.primitives.forms[id].flags, second
  add-statement self, Action-primitive, id, size, Not-found
}

# A variable that is being declared starts from the one whose register it takes, so there must be one.
fn require-old-value self: (addr program), output: (addr operand) {
  break-if self.body.variables[output.variable].declared-at != self.body.statement-count
  break-if self.body.variables[output.variable].hides != Not-found
  # A refused declaration may have been meant to fill the register.
  break-if self.failed?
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
  {
    break-if operation != Op-with-carry
    avoid-hazard self, &self.carry
  }
  {
    break-if operation != Op-multiply-wide
    require-own-register self, second, 1
  }
  break-if operation != Op-reinterpret
  break-if second.type != Byte-type
  refuse-operand self, second, "an int is needed here"
}

fn check-arithmetic self: (addr program) {
  var position: int <- copy 0
  {
    break-if position >= self.operand-count
    var operand: (addr operand) <- copy &self.operands[position]
    position <- increment
    loop-if self.types[operand.type].kind = Kind-scalar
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
  break-if self.types[target.type].kind = Kind-scalar
  var outermost: int <- copy self.types[target.type].outermost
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
  break-if self.types[left.type].kind = Kind-scalar
  break-if left.type = right.type
  {
    break-if right.type != Zero-type
    break-if self.types[left.type].outermost != Addr
    return
  }
  refuse-operand self, right, "the operands' types cannot be compared"
}

fn require-word self: (addr program), operand: (addr operand) {
  var fits?: boolean <- fits-register? self, operand.type
  break-if fits?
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
  break-if operand.value u<= 0xff
  refuse-operand self, operand, "the number does not fit in a byte"
}
