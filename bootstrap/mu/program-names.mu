# Names, and what each one means.
#
# A word is looked up once, when its line is split. From then on it is a number, and all that is known
# about it is in that row of one table: its function, its record, its variable and so on.

fn define-fixed-names self: (addr program) {
  name-registers self
  fix-name self, Name-open-brace, "{"
  fix-name self, Name-close-brace, "}"
  fix-name self, Name-open-parenthesis, "("
  fix-name self, Name-close-parenthesis, ")"
  fix-name self, Name-left-arrow, "<-"
  fix-name self, Name-right-arrow, "->"
  fix-name self, Name-fn, "fn"
  fix-name self, Name-sig, "sig"
  fix-name self, Name-type, "type"
  fix-name self, Name-const, "const"
  fix-name self, Name-var, "var"
  fix-name self, Name-main, "main"
  fix-name self, Name-underscore, "_"
  fix-name self, Name-return, "return"
  fix-name self, Name-get, "get"
  fix-name self, Name-lookup, "lookup"
  fix-name self, Name-compare, "compare"
  set-fact self, Name-return, Fact-action, Action-return
  define-branch self, "break", Not-found, Action-break, Not-found
  define-branch self, "loop", Not-found, Action-loop, Not-found
  define-branch self, "break-if", Not-found, Action-break, Own-comparison
  define-branch self, "loop-if", Not-found, Action-loop, Own-comparison
}

# In the order in which x86 numbers them.
fn name-registers self: (addr program) {
  var list: (addr array byte) <- copy "eax ecx edx ebx esp ebp esi edi xmm0 xmm1 xmm2 xmm3 xmm4 xmm5 xmm6 xmm7"
  var size: int <- length list
  var start: int <- copy 0
  {
    var end: int <- find-byte list, start, size, ' '
    name-of-text self, list, start, end
    start <- copy end
    start <- increment
    loop-if start < size
  }
}

fn fix-name self: (addr program), name: int, spelling: (addr array byte) {
  var names: (addr name-table) <- get self, names
  fix-name-id names, name, spelling
  add-name-rows self
}

# Gives each name that has no row an empty one.
fn add-name-rows self: (addr program) {
  var facts: (addr int-vector) <- get self, name-facts
  var count: int <- copy self.names.count
  count <- multiply Facts-per-name
  pad-ints facts, count, Not-found
}

fn set-fact-of-string self: (addr program), spelling: (addr array byte), column: int, value: int {
  var name: int <- name-of-string self, spelling
  set-fact self, name, column, value
}

fn name-of-text self: (addr program), text: (addr array byte), start: int, end: int -> _: int {
  var names: (addr name-table) <- get self, names
  var known: int <- copy names.count
  var name: int <- intern names, text, start, end
  {
    break-if name != known
    add-name-rows self
  }
  return name
}

fn name-of-string self: (addr program), text: (addr array byte) -> _: int {
  var size: int <- length text
  var name: int <- name-of-text self, text, 0, size
  return name
}

fn name-of-joined self: (addr program), first: (addr array byte), second: (addr array byte) -> _: int {
  var storage: byte-buffer
  var joined: (addr byte-buffer) <- address storage
  put-string joined, first
  put-string joined, second
  var text: (addr array byte) <- lookup joined.bytes
  var name: int <- name-of-text self, text, 0, joined.size
  return name
}

# The name of some source text. It has none if it is empty, or starts like a number, a string or a deref.
fn name-of-range self: (addr program), start: int, end: int -> _: int {
  {
    break-if start = end
    var text: (addr array byte) <- lookup self.sources.text.bytes
    var source: (addr byte) <- index text, start
    var first: byte <- copy-byte *source
    {
      break-if first > '9'
      {
        break-if first != '-'
        var arrow?: boolean <- range-is? text, start, end, "->"
        break-if arrow? = 0/false
        return Name-right-arrow
      }
      {
        break-if first = '-'
        break-if first = '"'
        break-if first = '*'
        break-if first >= '0'
        var unusual: int <- name-of-text self, text, start, end
        return unusual
      }
      return Not-found
    }
    var name: int <- name-of-text self, text, start, end
    return name
  }
  return Not-found
}

# Whether something can be called this: it is a name, and not punctuation.
fn declarable? name: int -> _: boolean {
  {
    break-if name < 0
    break-if name = Name-open-brace
    break-if name = Name-close-brace
    break-if name = Name-open-parenthesis
    break-if name = Name-close-parenthesis
    break-if name = Name-left-arrow
    break-if name = Name-right-arrow
    return 1/true
  }
  return 0/false
}

fn name-starts-with? self: (addr program), name: int, prefix: (addr array byte) -> _: boolean {
  var names: (addr name-table) <- get self, names
  var start: int, end: int <- name-range names, name
  var spellings: (addr array byte) <- lookup names.spellings.bytes
  var result: boolean <- range-starts-with? spellings, start, end, prefix
  return result
}

# Nothing is known about what is not a name.
fn fact self: (addr program), name: int, column: int -> _: int {
  var position: int <- copy name
  {
    break-if position < 0
    position <- multiply Facts-per-name
    position <- add column
    var facts: (addr array int) <- lookup self.name-facts.items
    var cell: (addr int) <- index facts, position
    return *cell
  }
  return Not-found
}

fn set-fact self: (addr program), name: int, column: int, value: int {
  var position: int <- copy name
  position <- multiply Facts-per-name
  position <- add column
  var facts: (addr array int) <- lookup self.name-facts.items
  var cell: (addr int) <- index facts, position
  copy-to *cell, value
}

# The function, record or constant that a name means on the current side.
fn visible self: (addr program), name: int, column: int, library-column: int -> _: int {
  {
    break-if self.side != Side-program
    var own: int <- fact self, name, column
    break-if own = Not-found
    return own
  }
  var found: int <- fact self, name, library-column
  {
    break-if found = Not-found
    break-if self.side = Side-library
    var private?: boolean <- name-starts-with? self, name, "__"
    break-if private? = 0/false
    return Not-found
  }
  return found
}

# Enters a function, record or constant on the current side. Returns the earlier one if the name is taken.
fn define self: (addr program), name: int, column: int, library-column: int, id: int -> _: int {
  {
    break-if self.side != Side-library
    copy-to column, library-column
  }
  var earlier: int <- fact self, name, column
  {
    break-if earlier != Not-found
    set-fact self, name, column, id
  }
  return earlier
}
