# Decides what each name means, and which label stands for it.
#
# The program's own name wins over the library's, and the library goes on using its own under an escaped
# label. A definition is a kind and, for a function or a part, its number.

fn name-for self: (addr translator), text: (addr array byte) -> _: int {
  var name: int <- name-of-string &self.program, text
  return name
}

fn definition-on-side self: (addr translator), name: int, side: int -> _: int, _: int {
  {
    var id: int <- function-of &self.program, side, name
    break-if id = Not-found
    break-unless self.program.functions[id].has-body?
    return Defined-by-function, id
  }
  {
    break-if side != Side-program
    {
      var kind: int <- get-by-name &self.linker.own-labels, name
      break-if kind = Not-found
      return kind, 0
    }
    return Defined-nowhere, 0
  }
  {
    var part: int <- get-by-name &self.linker.part-labels, name
    break-if part = Not-found
    return Defined-by-part, part
  }
  {
    var run-tests: int <- name-for self, "run-tests"
    break-if name != run-tests
    return Defined-by-linker, 0
  }
  return Defined-nowhere, 0
}

# What the name means to code on this side, which looks on its own first.
fn resolve-name self: (addr translator), name: int, side: int -> _: int, _: int {
  var kind: int, id: int <- definition-on-side self, name, side
  {
    break-if kind != Defined-nowhere
    var other: int <- copy Side-library
    {
      break-if side = Side-program
      other <- copy Side-program
    }
    kind, id <- definition-on-side self, name, other
  }
  return kind, id
}

fn resolve-callee self: (addr translator), id: int -> _: int, _: int {
  {
    break-unless self.program.functions[id].has-body?
    return Defined-by-function, id
  }
  var kind: int, definition: int <- resolve-name self, self.program.functions[id].name, self.program.functions[id].side
  {
    break-if kind != Defined-as-no-label
    kind <- copy Defined-nowhere
  }
  return kind, definition
}

fn library-label self: (addr translator), name: int -> _: int {
  {
    var kind: int, id: int <- definition-on-side self, name, Side-program
    break-if kind = Defined-nowhere
    {
      # The program's function has the escaped label already.
      break-if kind != Defined-by-function
      var misread?: boolean <- would-be-misread? self, name
      break-unless misread?
      return name
    }
    kind, id <- definition-on-side self, name, Side-library
    break-if kind = Defined-nowhere
    var start: int <- copy self.text.size
    {
      # A local label stays local.
      var local?: boolean <- name-starts-with? &self.program, name, "$"
      break-unless local?
      emit-byte self, '$'
    }
    emit-escaped-name self, name
    var label: int <- take-name-from-text self, start
    return label
  }
  return name
}

fn choose-labels self: (addr translator) {
  var functions: (addr array function) <- copy self.program.functions
  {
    break-if self.linker.function-labels.count = self.program.function-count
    var label: int <- choose-label self, &functions[self.linker.function-labels.count]
    push-int &self.linker.function-labels, label
    loop
  }
}

fn choose-label self: (addr translator), function: (addr function) -> _: int {
  var label: int <- copy function.name
  {
    break-if function.side != Side-library
    label <- library-label self, label
    return label
  }
  {
    break-unless function.has-body?
    var misread?: boolean <- would-be-misread? self, label
    break-unless misread?
    var start: int <- copy self.text.size
    emit-escaped-name self, label
    label <- take-name-from-text self, start
  }
  return label
}

fn function-label self: (addr translator), id: int -> _: int {
  return self.linker.function-labels.items[id]
}

fn would-be-misread? self: (addr translator), name: int -> _: boolean {
  var start: int, end: int <- name-range &self.program.names, name
  var text: (addr array byte) <- copy self.program.names.spellings.bytes
  plain: {
    break-if name < Register-count
    var size: int <- copy end
    size <- subtract start
    break-if size = 2
    var taken?: boolean <- range-is? text, start, end, "Entry"
    break-if taken?
    taken? <- range-is? text, start, end, "__Line-table"
    break-if taken?
    var odd?: boolean <- range-ends-with? text, start, end, ":"
    break-if odd?
    var character: int <- copy text[start]
    odd? <- among? character, "0123456789-%*{}#$@=."
    break-if odd?
    {
      character <- copy text[start]
      break-if character <= ' ', plain
      odd? <- among? character, "/\"()\x7f"
      break-if odd?, plain
      start <- increment
      loop-if start < end
    }
    return 0/false
  }
  return 1/true
}

fn among? character: int, characters: (addr array byte) -> _: boolean {
  var count: int <- length characters
  {
    var found: int <- find-byte characters, 0, count, character
    break-if found = count
    return 1/true
  }
  return 0/false
}

# A name of one byte is always spelled out, since two bytes would be a number.
fn emit-escaped-name self: (addr translator), name: int {
  var next: int, end: int <- name-range &self.program.names, name
  var size: int <- copy end
  size <- subtract next
  emit-byte self, '@'
  each-byte: {
    break-if next = end
    var character: int <- copy self.program.names.spellings.bytes[next]
    next <- increment
    {
      break-if size = 1
      var plain?: boolean <- among? character, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_?!"
      break-unless plain?
      emit-byte self, character
      loop each-byte
    }
    emit-byte self, '%'
    var high: int <- copy character
    high <- shift-right 4
    var digits: (addr array byte) <- copy "0123456789ABCDEF"
    emit-byte self, digits[high]
    character <- and 0xf
    emit-byte self, digits[character]
    loop
  }
}

# For a vector that is indexed by name, and grows as names do.
fn set-by-name vector: (addr int-vector), name: int, value: int {
  var count: int <- copy name
  count <- increment
  pad-ints vector, count, Not-found
  copy-to vector.items[name], value
}

fn get-by-name vector: (addr int-vector), name: int -> _: int {
  {
    break-if name u>= vector.count
    return vector.items[name]
  }
  return Not-found
}
