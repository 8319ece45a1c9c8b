# The pipeline, from the program's sources to its SubX text. A refusal ends the program.

fn compile self: (addr translator) {
  var own-files: int <- source-count &self.program.sources
  copy-to self.linker.own-files, own-files
  add-library &self.program.sources
  declare-everything self
  choose-labels self
  start-reach self
  write-head self
  compile-own-functions self
  fail-if-refused &self.program
  reach-library self
  write-tail self
}

fn declare-everything self: (addr translator) {
  read-own-subx self
  var first-mu-file: int <- copy Not-found
  var file: int <- copy 0
  {
    break-if file = self.linker.own-files
    var mu?: boolean <- declare-file self, file, Side-program
    {
      break-unless mu?
      break-if first-mu-file != Not-found
      first-mu-file <- copy file
    }
    file <- increment
    loop
  }
  {
    var needed?: boolean <- needs-main? self
    break-unless needed?
    {
      break-if first-mu-file != Not-found
      first-mu-file <- copy 0
    }
    require-main &self.program, first-mu-file
  }
  limit-string-constants self
  var count: int <- source-count &self.program.sources
  {
    declare-file self, file, Side-library
    file <- increment
    loop-if file < count
  }
  finish-declarations &self.program
}

fn limit-string-constants self: (addr translator) {
  var file: int <- copy -1
  {
    file <- increment
    break-if file = self.linker.own-files
    var subx?: boolean <- subx-file? self, file
    loop-if subx?
    count-string-constants &self.program, file
    loop
  }
}

# Returns whether the file is Mu.
fn declare-file self: (addr translator), file: int, side: int -> _: boolean {
  {
    var subx?: boolean <- subx-file? self, file
    break-if subx?
    scan-file &self.program, file, side
    return 1/true
  }
  {
    break-if side = Side-program
    find-parts self, file
  }
  return 0/false
}

fn subx-file? self: (addr translator), file: int -> _: boolean {
  var result: boolean <- source-name-ends-with? &self.program.sources, file, ".subx"
  return result
}

# Not if the program's own SubX has it, or has an entry point.
fn needs-main? self: (addr translator) -> _: boolean {
  var entry: int <- name-for self, "Entry"
  var provided?: boolean <- own-label? self, entry
  var has-main?: boolean <- own-label? self, Name-main
  provided? <- or has-main?
  provided? <- xor 1
  return provided?
}

fn compile-own-functions self: (addr translator) {
  var id: int <- copy -1
  {
    id <- increment
    break-if id = self.program.function-count
    break-if self.program.functions[id].side = Side-library
    loop-unless self.program.functions[id].has-body?
    compile-function self, id
    loop
  }
}

fn compile-function self: (addr translator), id: int {
  var sound?: boolean <- check-function &self.program, id
  break-unless sound?
  refuse-undefined-sigs self
  break-if self.program.error-count != 0
  translate-function self, id
}

# A `sig` need not exist until something calls it.
fn refuse-undefined-sigs self: (addr translator) {
  var position: int <- copy self.program.body.statement-count
  {
    position <- decrement
    break-if position < 0
    var statement: (addr statement) <- copy &self.program.body.statements[position]
    loop-if statement.action != Action-call
    var kind: int, id: int <- resolve-callee self, statement.subject
    loop-if kind != Defined-nowhere
    copy-to self.program.refused?, 0/false
    refuse &self.program, statement.text.start, statement.text.end, "this calls a `sig` that no SubX file defines"
    loop
  }
}
