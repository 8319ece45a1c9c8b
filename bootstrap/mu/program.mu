# The front end from outside. It takes the sources, and gives the declarations and one checked body at a time:
#
#   start-program, then add the files to `sources`
#   scan-file for each Mu file, the program's own first; require-main
#   finish-declarations
#   check-function for each of the program's functions, and for those of the library that are reached
#   fail-if-refused, before any output
#
# After the first refusal nothing may be translated, but the program's other functions are still
# checked: the error to report is the earliest in the text, which need not be the first one found.

fn start-program self: (addr program) {
  var words: (addr handle array line-word) <- get self, words
  populate words, 1
  var functions: (addr handle array function) <- get self, functions
  populate functions, 1
  var slots: (addr handle array slot) <- get self, slots
  populate slots, 1
  var records: (addr handle array record) <- get self, records
  populate records, 1
  var fields: (addr handle array field) <- get self, fields
  populate fields, 1
  var constants: (addr handle array literal) <- get self, constants
  populate constants, 1
  start-checker self
  define-fixed-names self
  define-fixed-types self
  define-primitives self
}

# For a program that no SubX file gives an entry point. `file` is its first Mu file.
fn require-main self: (addr program), file: int {
  break-if self.error-count != 0
  var sources: (addr source-set) <- get self, sources
  var start: int, end: int <- source-range sources, file
  {
    var id: int <- function-of self, Side-program, Name-main
    break-if id = Not-found
    var functions: (addr array function) <- lookup self.functions
    var main: (addr function) <- index functions, id
    start <- copy main.header.start
    break-if main.has-body? = 0/false
    return
  }
  copy-to self.refused?, 0/false
  refuse self, start, start, "the program has no `main`"
}

fn finish-declarations self: (addr program) {
  lay-out-records self
  var id: int <- copy 0
  {
    break-if id >= self.function-count
    read-header self, id
    id <- increment
    loop
  }
}

# One side's `fn` or `sig` of this name, private or not.
fn function-of self: (addr program), side: int, name: int -> _: int {
  var column: int <- copy Fact-function
  {
    break-if side = Side-program
    column <- copy Fact-library-function
  }
  var id: int <- fact self, name, column
  return id
}

# Whether `run-tests` calls it. That passes nothing and expects every register back.
fn function-is-test? self: (addr program), function: (addr function) -> _: boolean {
  {
    break-if function.side != Side-program
    break-if function.has-body? = 0/false
    break-if function.parameters != function.end
    var named?: boolean <- name-starts-with? self, function.name, "test-"
    return named?
  }
  return 0/false
}

# Such a call leaves its result in eax, so in the variable that names that register.
fn system-call? self: (addr program), function: (addr function) -> _: boolean {
  {
    break-if function.has-body? != 0/false
    var named?: boolean <- name-starts-with? self, function.name, "syscall_"
    return named?
  }
  return 0/false
}
