# The grammar of types. Takes the words of one, and returns its number.
#
#   type = name | list
#   list = "(" constructor* (name | list) capacity? ")"
#
# A list nests only at its end, so no recursion is needed: the constructors go on a stack on the way in
# to the name, and are applied on the way out.

# Returns Refused-type after a refusal. Sets `capacity` to that of the outermost list, or Not-found.
fn read-type self: (addr program), binding: (addr binding) -> _: int {
  copy-to self.capacity, Not-found
  var position: int <- copy binding.type-start
  var first: int <- word-name self, position
  var type: int <- copy Refused-type
  name-or-list: {
    {
      break-if first = Name-open-parenthesis
      type <- read-base self, binding, position
      break name-or-list
    }
    position <- push-constructors self, binding
    type <- read-base self, binding, position
    break-if self.refused?
    position <- increment
    type <- apply-constructors self, binding, type, position
  }
  {
    break-unless self.refused?
    return Refused-type
  }
  return type
}

# Returns the position of the first word that is neither a constructor nor an opening parenthesis.
fn push-constructors self: (addr program), binding: (addr binding) -> _: int {
  copy-to self.scratch.count, 0
  var position: int <- copy binding.type-start
  {
    position <- increment
    var name: int <- word-name self, position
    var constructor: int <- fact self, name, Fact-constructor
    {
      break-if name != Name-open-parenthesis
      constructor <- copy Group
      break-if self.scratch.count != 0
      refuse-type self, binding, "this is not a type"
    }
    break-if constructor = Not-found
    push-int &self.scratch, constructor
    loop-if self.scratch.count <= Deepest-type
    refuse-type self, binding, "the type nests more than 20 levels deep"
  }
  return position
}

# `position` is that of the word after the base.
fn apply-constructors self: (addr program), binding: (addr binding), type: int, position: int -> _: int {
  var result: int <- copy type
  {
    break-if self.scratch.count != 0
    result <- wrap-type self, Group, result
  }
  var sequence?: boolean <- copy 0/false
  constructors: {
    break-if self.scratch.count = 0
    var constructor: int <- pop-int &self.scratch
    allow-constructor self, binding, constructor, result
    result <- wrap-type self, constructor, result
    {
      break-if constructor != Group
      require-closing-parenthesis self, binding, position
      increment position
      sequence? <- copy 0/false
      loop constructors
    }
    var wraps-sequence?: boolean <- sequence-type? self, result
    sequence? <- or wraps-sequence?
    loop
  }
  {
    break-unless sequence?
    var next: int <- word-name self, position
    break-if next = Name-close-parenthesis
    read-capacity self, position
    increment position
  }
  require-closing-parenthesis self, binding, position
  return result
}

fn require-closing-parenthesis self: (addr program), binding: (addr binding), position: int {
  var name: int <- word-name self, position
  break-if name = Name-close-parenthesis
  refuse-type self, binding, "this is not a type"
}

# The rules that hold wherever a type is written.
fn allow-constructor self: (addr program), binding: (addr binding), constructor: int, inner: int {
  {
    break-if constructor != Handle
    break-if self.types[inner].addr-count = 0
    refuse-type self, binding, "a handle cannot lead to an addr"
  }
  var sequence?: boolean <- sequence-constructor? constructor
  break-unless sequence?
  var nested?: boolean <- sequence-type? self, self.types[inner].ungrouped
  break-unless nested?
  refuse-type self, binding, "the elements of an array or a stream cannot be arrays or streams"
}

fn read-base self: (addr program), binding: (addr binding), position: int -> _: int {
  var name: int <- word-name self, position
  {
    var type: int <- fact self, name, Fact-built-in-type
    break-if type = Not-found
    return type
  }
  {
    var valid?: boolean <- declarable? name
    break-unless valid?
    var constructor: int <- fact self, name, Fact-constructor
    break-if constructor != Not-found
    var named: int <- type-named self, name
    return named
  }
  refuse-type self, binding, "this is not a type"
  return Refused-type
}

fn read-capacity self: (addr program), position: int {
  var literal: literal
  read-word-as-literal self, position, &literal
  {
    break-if literal.type = Not-found
    break-unless self.types[literal.type].number?
    break-if literal.value < 0
    copy-to self.capacity, literal.value
    return
  }
  # Only a word that is neither a literal nor a constant can be one whose declaration was lost.
  var name: int <- copy Not-found
  {
    break-if literal.type != Not-found
    name <- word-name self, position
  }
  refuse-unknown self, name, literal.word.start, literal.word.end, "a capacity is a number from 0 up"
}
