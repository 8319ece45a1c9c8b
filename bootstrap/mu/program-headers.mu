# Reads the parameters and outputs of a function, once all types are known.
#
#   header = ("fn" | "sig") name binding* ("->" binding*)? "{"?

fn read-header self: (addr program), id: int {
  var function: (addr function) <- copy &self.functions[id]
  {
    break-unless function.broken?
    break-if function.body.end != 0
    return
  }
  copy-to self.side, function.side
  copy-to self.refused?, 0/false
  split-line self, function.header.start
  subtract-from self.word-count, function.has-body?
  copy-to function.parameters, self.slot-count
  var position: int <- read-parameters self, function
  copy-to function.results, self.slot-count
  position <- increment
  read-outputs self, function, position
  copy-to function.end, self.slot-count
  {
    break-if function.broken?
    break-if self.refused?
    assign-output-registers self, function
    check-main-header self, function
  }
  break-unless self.refused?
  copy-to function.broken?, 1/true
  copy-to function.body.start, 0
  copy-to function.body.end, 0
}

fn main? function: (addr function) -> _: boolean {
  {
    break-if function.name != Name-main
    break-if function.side != Side-program
    return 1/true
  }
  return 0/false
}

# Returns the position of the arrow, or of the end of the line.
fn read-parameters self: (addr program), function: (addr function) -> _: int {
  var binding: binding
  var trusted?: boolean <- main? function
  {
    break-if function.side != Side-library
    trusted? <- copy 1/true
  }
  var total-size: int <- copy 0
  var position: int <- copy 2
  {
    var next: int <- word-name self, position
    break-if next = End-of-line
    break-if next = Name-right-arrow
    read-binding self, position, &binding
    break-if self.refused?
    {
      break-if binding.register = Not-found
      refuse-word self, position, "a parameter cannot name a register"
    }
    var type: int <- read-type self, &binding
    allow-in-parameter self, &binding, type, trusted?
    var size: int <- parameter-size self, type
    total-size <- add size
    {
      break-if total-size <= Largest-record
      refuse-word self, position, "the parameters take more than 16 MiB"
      total-size <- subtract size
    }
    add-slot self, function, &binding, type
    position <- copy binding.type-end
    loop
  }
  return position
}

fn read-outputs self: (addr program), function: (addr function), position: int {
  break-if position >= self.word-count
  break-if self.refused?
  var binding: binding
  read-binding self, position, &binding
  break-if self.refused?
  {
    break-if binding.name = Name-underscore
    refuse-word self, position, "an output must be called `_`"
  }
  var type: int <- read-type self, &binding
  {
    break-if function.side = Side-library
    break-if self.types[type].outermost != Addr
    refuse-type self, &binding, "a function cannot return an addr"
  }
  allow-in-register self, &binding, type
  add-slot self, function, &binding, type
  copy-to position, binding.type-end
  loop
}

# A refusal so far concerns only this slot, so the rest of the header is still read.
fn add-slot self: (addr program), function: (addr function), binding: (addr binding), type: int {
  var id: int <- copy self.slot-count
  var room: int <- length self.slots
  grow-if-full &self.slots, room, id
  increment self.slot-count
  var slot: (addr slot) <- copy &self.slots[id]
  copy-to slot.name, binding.name
  copy-object &binding.type-text, &slot.type-text
  copy-to slot.type, type
  copy-to slot.register, binding.register
  break-unless self.refused?
  copy-to slot.type, Refused-type
  copy-to function.broken?, 1/true
  copy-to self.refused?, 0/false
}

# Gives each output that names no register the first one that is free.
fn assign-output-registers self: (addr program), function: (addr function) {
  var taken: int <- named-output-registers self, function
  var id: int <- copy function.results
  {
    break-if id >= function.end
    var slot: (addr slot) <- copy &self.slots[id]
    id <- increment
    loop-if slot.register != Not-found
    var register: int <- first-free-register function, slot.type, taken
    {
      break-if register != Not-found
      refuse self, slot.type-text.start, slot.type-text.end, "no register is left for this output"
      return
    }
    copy-to slot.register, register
    taken <- with-register taken, register
    loop
  }
}

# Returns them as a set.
fn named-output-registers self: (addr program), function: (addr function) -> _: int {
  var taken: int <- copy 0
  var id: int <- copy function.results
  {
    break-if id >= function.end
    var slot: (addr slot) <- copy &self.slots[id]
    id <- increment
    loop-if slot.register = Not-found
    var before: int <- copy taken
    taken <- with-register taken, slot.register
    loop-if taken != before
    refuse-word self, 1, "two outputs are in the same register"
  }
  return taken
}

fn first-free-register function: (addr function), type: int, taken: int -> _: int {
  var register: int <- copy Eax
  {
    var is-main?: boolean <- main? function
    break-unless is-main?
    register <- copy Ebx
  }
  {
    # A default output may be a byte in any general register.
    break-if type = Float-type
    copy-to type, Int-type
  }
  {
    break-if register >= Register-count
    {
      var suits?: boolean <- register-suits? register, type
      break-unless suits?
      var taken?: boolean <- has-register? taken, register
      break-if taken?
      return register
    }
    register <- increment
    loop
  }
  return Not-found
}

# The library calls `main` without knowing its header.
fn check-main-header self: (addr program), function: (addr function) {
  var is-main?: boolean <- main? function
  break-unless is-main?
  var id: int <- copy function.parameters
  right: {
    {
      break-if id = function.results
      var command-line: int <- wrap-type self, Array, String-type
      command-line <- wrap-type self, Addr, command-line
      break-if self.slots[id].type != command-line, right
      id <- increment
    }
    break-if id != function.results
    id <- increment
    break-if id != function.end
    break-if self.slots[function.results].type != Int-type
    break-if self.slots[function.results].register != Ebx
    return
  }
  refuse-word self, 1, "`main` takes nothing or the command line, and returns an int in ebx"
}
