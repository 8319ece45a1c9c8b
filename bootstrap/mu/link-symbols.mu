# Decides what each name means, and which label stands for it.
#
# The program's own name wins over the library's, and the library goes on using its own under an escaped
# label. A definition is a kind and, for a function or a part, its number.

fn name-for self: (addr translator), text: (addr array byte) -> _: int {
  var program: (addr program) <- get self, program
  var name: int <- name-of-string program, text
  return name
}

fn definition-on-side self: (addr translator), name: int, side: int -> _: int, _: int {
  var program: (addr program) <- get self, program
  {
    var id: int <- function-of program, side, name
    break-if id = Not-found
    var functions: (addr array function) <- lookup program.functions
    var function: (addr function) <- index functions, id
    break-if function.has-body? = 0/false
    return Defined-by-function, id
  }
  {
    break-if side != Side-program
    {
      var own-labels: (addr int-vector) <- address self.linker.own-labels
      var kind: int <- get-by-name own-labels, name
      break-if kind = Not-found
      return kind, 0
    }
    return Defined-nowhere, 0
  }
  {
    var labels: (addr int-vector) <- address self.linker.part-labels
    var part: int <- get-by-name labels, name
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
  var functions: (addr array function) <- lookup self.program.functions
  var callee: (addr function) <- index functions, id
  {
    break-if callee.has-body? = 0/false
    return Defined-by-function, id
  }
  var kind: int, definition: int <- resolve-name self, callee.name, callee.side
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
      break-if misread? = 0/false
      return name
    }
    kind, id <- definition-on-side self, name, Side-library
    break-if kind = Defined-nowhere
    var start: int <- copy self.text.size
    {
      # A local label stays local.
      var program: (addr program) <- get self, program
      var local?: boolean <- name-starts-with? program, name, "$"
      break-if local? = 0/false
      emit-byte self, '$'
    }
    emit-escaped-name self, name
    var label: int <- take-name-from-text self, start
    return label
  }
  return name
}

fn choose-labels self: (addr translator) {
  var labels: (addr int-vector) <- address self.linker.function-labels
  var functions: (addr array function) <- lookup self.program.functions
  {
    break-if labels.count = self.program.function-count
    var function: (addr function) <- index functions, labels.count
    var label: int <- choose-label self, function
    push-int labels, label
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
    break-if function.has-body? = 0/false
    var misread?: boolean <- would-be-misread? self, label
    break-if misread? = 0/false
    var start: int <- copy self.text.size
    emit-escaped-name self, label
    label <- take-name-from-text self, start
  }
  return label
}

fn function-label self: (addr translator), id: int -> _: int {
  var labels: (addr int-vector) <- address self.linker.function-labels
  var label: int <- int-at labels, id
  return label
}

fn would-be-misread? self: (addr translator), name: int -> _: boolean {
  var names: (addr name-table) <- address self.program.names
  var start: int, end: int <- name-range names, name
  var text: (addr array byte) <- lookup names.spellings.bytes
  plain: {
    break-if name < Register-count
    var size: int <- copy end
    size <- subtract start
    break-if size = 2
    var taken?: boolean <- range-is? text, start, end, "Entry"
    break-if taken? != 0/false
    taken? <- range-is? text, start, end, "__Line-table"
    break-if taken? != 0/false
    var odd?: boolean <- range-ends-with? text, start, end, ":"
    break-if odd? != 0/false
    var character: int <- byte-at text, start
    odd? <- among? character, "0123456789-%*{}#$@=."
    break-if odd? != 0/false
    {
      character <- byte-at text, start
      break-if character <= ' ', plain
      odd? <- among? character, "/\"()\x7f"
      break-if odd? != 0/false, plain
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
  var names: (addr name-table) <- address self.program.names
  var next: int, end: int <- name-range names, name
  var text: (addr array byte) <- lookup names.spellings.bytes
  var size: int <- copy end
  size <- subtract next
  emit-byte self, '@'
  each-byte: {
    break-if next = end
    var character: int <- byte-at text, next
    next <- increment
    {
      break-if size = 1
      var plain?: boolean <- among? character, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_?!"
      break-if plain? = 0/false
      emit-byte self, character
      loop each-byte
    }
    emit-byte self, '%'
    var high: int <- copy character
    high <- shift-right 4
    emit-upper-case-digit self, high
    character <- and 0xf
    emit-upper-case-digit self, character
    loop
  }
}

fn emit-upper-case-digit self: (addr translator), value: int {
  var digit: int <- byte-at "0123456789ABCDEF", value
  emit-byte self, digit
}

# For a vector that is indexed by name, and grows as names do.
fn set-by-name vector: (addr int-vector), name: int, value: int {
  var count: int <- copy name
  count <- increment
  pad-ints vector, count, Not-found
  set-int-at vector, name, value
}

fn get-by-name vector: (addr int-vector), name: int -> _: int {
  {
    compare name, vector.count
    break-if-addr>=
    var value: int <- int-at vector, name
    return value
  }
  return Not-found
}
