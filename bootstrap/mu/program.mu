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
  populate &self.words, 1
  populate &self.functions, 1
  populate &self.slots, 1
  populate &self.records, 1
  populate &self.fields, 1
  populate &self.constants, 1
  start-checker self
  define-fixed-names self
  define-fixed-types self
  define-primitives self
}

# For a program that no SubX file gives an entry point. `file` is its first Mu file.
fn require-main self: (addr program), file: int {
  break-if self.error-count != 0
  var start: int, end: int <- source-range &self.sources, file
  {
    var id: int <- function-of self, Side-program, Name-main
    break-if id = Not-found
    start <- copy self.functions[id].header.start
    break-unless self.functions[id].has-body?
    return
  }
  copy-to self.refused?, 0/false
  refuse self, start, start, "the program has no `main`"
}

fn finish-declarations self: (addr program) {
  lay-out-records self
  var id: int <- copy 0
  {
    break-if id >= self.tables.count
    read-table self, id
    id <- increment
    loop
  }
  id <- copy 0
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
    break-unless function.has-body?
    break-if function.parameters != function.end
    var named?: boolean <- name-starts-with? self, function.name, "test-"
    return named?
  }
  return 0/false
}

# Such a call leaves its result in eax, so in the variable that names that register.
fn system-call? self: (addr program), function: (addr function) -> _: boolean {
  {
    break-if function.has-body?
    var named?: boolean <- name-starts-with? self, function.name, "syscall_"
    return named?
  }
  return 0/false
}
