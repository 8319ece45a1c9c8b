# `name/register: type`, which declares a parameter, an output, a field or a variable.

# Reads the binding that starts at a word. The next one starts at its `type-end`.
fn read-binding self: (addr program), word: int, binding: (addr binding) {
  var end: int <- binding-end self, word
  break-if self.refused?
  copy-to binding.type-start, word
  increment binding.type-start
  copy-to binding.type-end, end
  join-words self, binding.type-start, end, &binding.type-text
  read-name-and-register self, word, binding
}

# The position of the word after a binding.
fn binding-end self: (addr program), word: int -> _: int {
  var position: int <- copy word
  position <- increment
  {
    var colon?: boolean <- ends-with-colon? self, word
    break-if colon?
    refuse-word self, word, "a name, a colon and a type belong here"
    return position
  }
  var depth: int <- copy 0
  {
    var name: int <- word-name self, position
    break-if name = End-of-line
    break-if name = Name-left-arrow
    break-if name = Name-right-arrow
    break-if name = Name-open-brace
    position <- increment
    {
      break-if name != Name-open-parenthesis
      depth <- increment
    }
    {
      break-if name != Name-close-parenthesis
      depth <- decrement
    }
    loop-if depth > 0
    return position
  }
  refuse-word self, word, "the type is missing, or lacks a closing parenthesis"
  return position
}

fn read-name-and-register self: (addr program), word: int, binding: (addr binding) {
  var start: int, colon: int <- word-range self, word
  colon <- decrement
  var slash: int <- find-byte self.sources.text.bytes, start, colon, '/'
  var name: int <- name-of-range self, start, slash
  copy-to binding.name, name
  {
    var valid?: boolean <- declarable? name
    break-if valid?
    refuse-word self, word, "this cannot be a name"
  }
  copy-to binding.register, Not-found
  break-if slash = colon
  slash <- increment
  var end: int <- find-byte self.sources.text.bytes, slash, colon, '/'
  var register: int <- name-of-text self, self.sources.text.bytes, slash, end
  copy-to binding.register, register
}
