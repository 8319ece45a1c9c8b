# The program's own SubX files: the labels, tests, constants and macros that they define.

fn read-own-subx self: (addr translator) {
  var sources: (addr source-set) <- address self.program.sources
  var ranges: (addr int-vector) <- address self.linker.own-ranges
  var file: int <- copy -1
  {
    file <- increment
    break-if file = self.linker.own-files
    var subx?: boolean <- subx-file? self, file
    loop-if subx? = 0/false
    var start: int, end: int <- source-range sources, file
    push-range ranges, start, end
    loop
  }
  var macros: (addr macro-set) <- address self.linker.macros
  expand-macros macros, sources, ranges
  add-macro-names self
  var next: int <- copy 0
  {
    break-if next = ranges.count
    var start: int, end: int <- range-at ranges, next
    find-own-labels self, start, end
    next <- add 2
    loop
  }
}

fn add-macro-names self: (addr translator) {
  var names: (addr name-table) <- address self.linker.macros.names
  var id: int <- copy 0
  {
    break-if id = names.count
    var start: int, end: int <- name-range names, id
    var spellings: (addr array byte) <- lookup names.spellings.bytes
    add-own-definition self, spellings, start, end
    id <- increment
    loop
  }
}

fn add-own-definition self: (addr translator), text: (addr array byte), start: int, end: int {
  var program: (addr program) <- get self, program
  var name: int <- name-of-text program, text, start, end
  var label?: boolean <- own-label? self, name
  break-if label? != 0/false
  var labels: (addr int-vector) <- address self.linker.own-labels
  set-by-name labels, name, Defined-as-no-label
}

fn find-own-labels self: (addr translator), next: int, end: int {
  break-if next = end
  var text: (addr array byte) <- lookup self.program.sources.text.bytes
  var kind: int, first: int, word-end: int, line-end: int <- classify-subx-line text, next
  copy-to next, line-end
  follow-segment self, kind
  {
    break-if kind != Line-constant
    var start: int, datum-end: int, name-end: int <- find-subx-word text, word-end, ' '
    break-if start = Not-found
    add-own-definition self, text, start, name-end
  }
  loop-if kind != Line-label
  add-own-label self, first, word-end
  loop
}

fn add-own-label self: (addr translator), start: int, end: int {
  var name: int <- label-name self, start, end
  var labels: (addr int-vector) <- address self.linker.own-labels
  set-by-name labels, name, Defined-by-own-label
  break-if self.linker.in-data? != 0/false
  var program: (addr program) <- get self, program
  var test?: boolean <- name-starts-with? program, name, "test-"
  break-if test? = 0/false
  var tests: (addr int-vector) <- address self.linker.own-tests
  push-int tests, name
}

fn own-label? self: (addr translator), name: int -> _: boolean {
  var labels: (addr int-vector) <- address self.linker.own-labels
  {
    var kind: int <- get-by-name labels, name
    break-if kind != Defined-by-own-label
    return 1/true
  }
  return 0/false
}
