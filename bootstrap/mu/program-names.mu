# Names, and what each one means.
#
# A word is looked up once, when its line is split. From then on it is a number, and all that is known
# about it is in that row of one table: its function, its record, its variable and so on.

fn define-fixed-names self: (addr program) {
  define-names self, "eax ecx edx ebx esp ebp esi edi xmm0 xmm1 xmm2 xmm3 xmm4 xmm5 xmm6 xmm7 "
  define-names self, "{ } ( ) <- -> addr handle array stream offset "
  define-names self, "buffered-file allocation-descriptor exit-descriptor kernel-string "
  define-names self, "fn sig type const var main _ return get lookup compare reinterpret "
  set-fact self, Name-return, Fact-action, Action-return
  define-branch self, "break", "", Action-break, Not-found
  define-branch self, "loop", "", Action-loop, Not-found
  define-branch self, "break", "-if", Action-break, Own-comparison
  define-branch self, "loop", "-if", Action-loop, Own-comparison
}

# Each name in the list is followed by a space.
fn define-names self: (addr program), list: (addr array byte) {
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

fn name-of-text self: (addr program), text: (addr array byte), start: int, end: int -> _: int {
  var names: (addr name-table) <- get self, names
  var known: int <- copy names.count
  var name: int <- intern names, text, start, end
  {
    break-if name != known
    var facts: (addr int-vector) <- get self, name-facts
    var count: int <- copy facts.count
    count <- add Facts-per-name
    pad-ints facts, count, Not-found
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
    {
      break-if name < Name-open-brace
      break-if name > Name-right-arrow
      return 0/false
    }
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
fn visible self: (addr program), name: int, column: int -> _: int {
  {
    break-if self.side != Side-program
    var own: int <- fact self, name, column
    break-if own = Not-found
    return own
  }
  add-to column, Side-library
  var found: int <- fact self, name, column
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
fn define self: (addr program), name: int, column: int, id: int -> _: int {
  add-to column, self.side
  var earlier: int <- fact self, name, column
  {
    break-if earlier != Not-found
    set-fact self, name, column, id
  }
  return earlier
}
