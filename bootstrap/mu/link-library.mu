# Finds the labels of the program's own SubX files, and the parts that the library's are linked by.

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

fn follow-segment self: (addr translator), kind: int {
  {
    break-if kind != Line-code-header
    copy-to self.linker.in-data?, 0/false
  }
  break-if kind != Line-data-header
  copy-to self.linker.in-data?, 1/true
}

# `end` is past the colon.
fn label-name self: (addr translator), start: int, end: int -> _: int {
  var program: (addr program) <- get self, program
  var text: (addr array byte) <- lookup program.sources.text.bytes
  decrement end
  var name: int <- name-of-text program, text, start, end
  return name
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

fn find-parts self: (addr translator), file: int {
  var sources: (addr source-set) <- address self.program.sources
  var text: (addr array byte) <- lookup sources.text.bytes
  var next: int, end: int <- source-range sources, file
  var line: int <- copy 0
  copy-to self.linker.in-data?, 0/false
  {
    break-if next = end
    var start: int <- copy next
    var kind: int, first: int, word-end: int, line-end: int <- classify-subx-line text, start
    next <- copy line-end
    line <- increment
    follow-segment self, kind
    # A comment after a part's last line belongs to the next.
    loop-if kind < Line-label
    {
      break-if kind != Line-label
      var opening: int <- byte-at text, first
      break-if opening = '$'
      add-part self, file, line, start
    }
    var latest: int <- copy self.linker.part-count
    latest <- decrement
    var parts: (addr array library-part) <- lookup self.linker.parts
    var part: (addr library-part) <- index parts, latest
    copy-to part.text.end, next
    loop-if kind != Line-label
    var name: int <- label-name self, first, word-end
    var labels: (addr int-vector) <- address self.linker.part-labels
    set-by-name labels, name, latest
    loop
  }
}

fn add-part self: (addr translator), file: int, line: int, start: int {
  var storage: (addr handle array library-part) <- address self.linker.parts
  var parts: (addr array library-part) <- lookup *storage
  {
    var room: int <- length parts
    break-if self.linker.part-count < room
    grow-array storage
    parts <- lookup *storage
  }
  var part: (addr library-part) <- index parts, self.linker.part-count
  increment self.linker.part-count
  copy-to part.file, file
  copy-to part.first-line, line
  copy-to part.code?, self.linker.in-data?
  xor-with part.code?, 1
  copy-to part.text.start, start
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
