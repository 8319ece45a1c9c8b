# The program's own SubX files: the labels, tests, constants and macros that they define.

fn read-own-subx self: (addr translator) {
  var file: int <- copy -1
  {
    file <- increment
    break-if file = self.linker.own-files
    var subx?: boolean <- subx-file? self, file
    loop-unless subx?
    var start: int, end: int <- source-range &self.program.sources, file
    push-range &self.linker.own-ranges, start, end
    loop
  }
  expand-macros &self.linker.macros, &self.program.sources, &self.linker.own-ranges
  add-macro-names self
  var next: int <- copy 0
  {
    break-if next = self.linker.own-ranges.count
    var start: int, end: int <- range-at &self.linker.own-ranges, next
    find-own-labels self, start, end
    next <- add 2
    loop
  }
}

fn add-macro-names self: (addr translator) {
  var id: int <- copy 0
  {
    break-if id = self.linker.macros.names.count
    var start: int, end: int <- name-range &self.linker.macros.names, id
    add-own-definition self, self.linker.macros.names.spellings.bytes, start, end
    id <- increment
    loop
  }
}

fn add-own-definition self: (addr translator), text: (addr array byte), start: int, end: int {
  var name: int <- name-of-text &self.program, text, start, end
  var label?: boolean <- own-label? self, name
  break-if label?
  set-by-name &self.linker.own-labels, name, Defined-as-no-label
}

fn find-own-labels self: (addr translator), next: int, end: int {
  break-if next = end
  var text: (addr array byte) <- copy self.program.sources.text.bytes
  var kind: int, first: int, word-end: int, line-end: int <- classify-subx-line text, next
  copy-to next, line-end
  follow-segment self, kind
  {
    break-if kind != Line-data-header
    note-segment self, word-end
  }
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
  set-by-name &self.linker.own-labels, name, Defined-by-own-label
  break-if self.linker.in-data?
  var test?: boolean <- name-starts-with? &self.program, name, "test-"
  break-unless test?
  push-int &self.linker.own-tests, name
}

fn own-label? self: (addr translator), name: int -> _: boolean {
  {
    var kind: int <- get-by-name &self.linker.own-labels, name
    break-if kind != Defined-by-own-label
    return 1/true
  }
  return 0/false
}
