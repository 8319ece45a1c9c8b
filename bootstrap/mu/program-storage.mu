# Which types can live where: in a field, a parameter, a register or a stack variable.
#
# Together these rules keep every addr in a variable of a running function, where the checker can follow it.

# The size of something that is stored by value, or 0 after a refusal.
fn require-size self: (addr program), binding: (addr binding), type: int -> _: int {
  var size: int <- size-of self, type
  {
    break-if size != Not-found
    refuse-type self, binding, "the type is not defined, or does not tell its size"
    return 0
  }
  return size
}

fn allow-in-field self: (addr program), binding: (addr binding), type: int {
  var plain: int <- copy self.types[type].ungrouped
  {
    break-if self.capacity = Not-found
    plain <- element-or-whole self, type
  }
  require-size self, binding, plain
  {
    break-if self.types[type].ungrouped = Byte-type
    break-if plain = Slice-type
    break-if self.types[type].addr-count != 0
    break-if self.types[type].parameter != Not-found
    return
  }
  refuse-type self, binding, "a record cannot hold this type"
}

fn allow-in-parameter self: (addr program), binding: (addr binding), type: int, trusted?: boolean {
  require-size self, binding, type
  break-if trusted?
  var addrs: int <- inner-addr-count self, type
  break-if addrs = 0
  refuse-type self, binding, "a parameter's type can have `addr` only as its first word"
}

fn inner-addr-count self: (addr program), type: int -> _: int {
  var inner: int <- copy self.types[type].inner
  return self.types[inner].addr-count
}

# Parameters take whole words.
fn parameter-size self: (addr program), type: int -> _: int {
  var size: int <- size-of self, type
  size <- add 3
  size <- and -4
  return size
}

fn allow-in-register self: (addr program), binding: (addr binding), type: int {
  {
    var fits?: boolean <- fits-register? self, type
    break-if fits?
    refuse-type self, binding, "the type is not defined, or does not fit a register"
  }
  break-if binding.register = Not-found
  var suits?: boolean <- register-suits? binding.register, type
  break-if suits?
  refuse-type self, binding, "the register cannot hold a variable of this type"
}

# `register` is any name.
fn register-suits? register: int, type: int -> _: boolean {
  {
    break-if type != Float-type
    {
      break-if register < Xmm0
      break-if register >= Register-count
      return 1/true
    }
    return 0/false
  }
  {
    break-if register <= Ebx
    {
      break-if type = Byte-type
      break-if register < Esi
      break-if register > Edi
      return 1/true
    }
    return 0/false
  }
  return 1/true
}

# Returns the size of the variable's header, and its whole size. `capacity` is the one written in its type.
fn allow-on-stack self: (addr program), binding: (addr binding), type: int, capacity: int -> _: int, _: int {
  {
    var sequence?: boolean <- sequence-type? self, type
    break-if sequence?
    var plain-size: int <- require-size self, binding, type
    {
      break-if self.types[type].ungrouped != Byte-type
      refuse-type self, binding, "a byte cannot be a stack variable"
    }
    return 0, plain-size
  }
  var header-size: int <- copy Array-header-size
  {
    break-if self.types[type].outermost = Array
    header-size <- copy Stream-header-size
  }
  var size: int <- require-size self, binding, self.types[type].inner
  {
    break-if capacity != Not-found
    refuse-type self, binding, "an array or a stream on the stack needs a capacity"
  }
  {
    size <- multiply capacity
    break-if-overflow
    break-if size > Largest-frame
    size <- add header-size
    return header-size, size
  }
  refuse-type self, binding, "the variable is too large for the stack"
  return 0, 0
}
