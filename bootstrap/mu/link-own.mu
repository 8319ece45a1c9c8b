# The program's own SubX files: the labels and the tests that they define.

fn find-own-labels self: (addr translator), file: int {
  var sources: (addr source-set) <- address self.program.sources
  var text: (addr array byte) <- lookup sources.text.bytes
  var next: int, end: int <- source-range sources, file
  {
    break-if next = end
    var kind: int, first: int, word-end: int, line-end: int <- classify-subx-line text, next
    next <- copy line-end
    follow-segment self, kind
    loop-if kind != Line-label
    add-own-label self, first, word-end
    loop
  }
}

fn add-own-label self: (addr translator), start: int, end: int {
  var name: int <- label-name self, start, end
  var labels: (addr int-vector) <- address self.linker.own-labels
  set-by-name labels, name, 1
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
    var found: int <- get-by-name labels, name
    break-if found = Not-found
    return 1/true
  }
  return 0/false
}
