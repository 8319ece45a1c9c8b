# Names, and what each one means.
#
# A word is looked up once, when its line is split. From then on it is a number, and all that is known
# about it is in that row of one table: its function, its record, its variable and so on.

# The registers are numbered as x86 does.
const Fixed-names: (array int) {
  0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
  Name-open-brace Name-close-brace Name-open-parenthesis Name-close-parenthesis Name-left-arrow Name-right-arrow
  Name-fn Name-sig Name-type Name-const Name-var Name-main Name-underscore
  Name-return Name-get Name-lookup Name-compare Name-copy Name-address Name-index Name-length
  Name-next-token-from-slice
}

const Fixed-spellings: (array addr array byte) {
  "eax" "ecx" "edx" "ebx" "esp" "ebp" "esi" "edi" "xmm0" "xmm1" "xmm2" "xmm3" "xmm4" "xmm5" "xmm6" "xmm7"
  "{" "}" "(" ")" "<-" "->"
  "fn" "sig" "type" "const" "var" "main" "_"
  "return" "get" "lookup" "compare" "copy" "address" "index" "length"
  "next-token-from-slice"
}

fn define-fixed-names self: (addr program) {
  var position: int <- length Fixed-names
  {
    position <- decrement
    fix-name-id &self.names, Fixed-names[position], Fixed-spellings[position]
    loop-if position > 0
  }
  add-name-rows self
  set-fact self, Name-return, Fact-action, Action-return
  set-fact-of-string self, "print", Fact-library-verb, Verb-print
  set-fact-of-string self, "eprint", Fact-library-verb, Verb-eprint
  set-fact-of-string self, "print-to", Fact-library-verb, Verb-print-to
  set-fact-of-string self, "sort", Fact-library-verb, Verb-sort
  set-fact-of-string self, "sort-by", Fact-library-verb, Verb-sort-by
  define-branch self, "break", Not-found, Action-break, Not-found
  define-branch self, "loop", Not-found, Action-loop, Not-found
  define-branch self, "break-if", Not-found, Action-break, Own-test
  define-branch self, "loop-if", Not-found, Action-loop, Own-test
  define-branch self, "break-unless", Not-found, Action-break, Own-test-negated
  define-branch self, "loop-unless", Not-found, Action-loop, Own-test-negated
}

# Gives each name that has no row an empty one.
fn add-name-rows self: (addr program) {
  var count: int <- copy self.names.count
  count <- multiply Facts-per-name
  pad-ints &self.name-facts, count, Not-found
}

fn set-fact-of-string self: (addr program), spelling: (addr array byte), column: int, value: int {
  var name: int <- name-of-string self, spelling
  set-fact self, name, column, value
}

fn name-of-text self: (addr program), text: (addr array byte), start: int, end: int -> _: int {
  var known: int <- copy self.names.count
  var name: int <- intern &self.names, text, start, end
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
  var byte-buffer: byte-buffer
  put-string &byte-buffer, first
  put-string &byte-buffer, second
  var name: int <- name-of-text self, byte-buffer.bytes, 0, byte-buffer.size
  return name
}

# The name of some source text. It has none if it is empty, or starts like a number, a string or a deref.
fn name-of-range self: (addr program), start: int, end: int -> _: int {
  {
    break-if start = end
    var first: byte <- copy-byte self.sources.text.bytes[start]
    {
      break-if first > '9'
      {
        break-if first != '-'
        var arrow?: boolean <- range-is? self.sources.text.bytes, start, end, "->"
        break-unless arrow?
        return Name-right-arrow
      }
      {
        break-if first = '-'
        break-if first = '"'
        break-if first = '*'
        break-if first >= '0'
        var unusual: int <- name-of-text self, self.sources.text.bytes, start, end
        return unusual
      }
      return Not-found
    }
    var name: int <- name-of-text self, self.sources.text.bytes, start, end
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
  var start: int, end: int <- name-range &self.names, name
  var result: boolean <- range-starts-with? self.names.spellings.bytes, start, end, prefix
  return result
}

# Nothing is known about what is not a name.
fn fact self: (addr program), name: int, column: int -> _: int {
  var position: int <- copy name
  {
    break-if position < 0
    position <- multiply Facts-per-name
    position <- add column
    return self.name-facts.items[position]
  }
  return Not-found
}

fn set-fact self: (addr program), name: int, column: int, value: int {
  var position: int <- copy name
  position <- multiply Facts-per-name
  position <- add column
  copy-to self.name-facts.items[position], value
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
    break-unless private?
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
