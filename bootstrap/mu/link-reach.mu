# Works out which of the library's functions and parts a program needs.

# Starts from the entry point and the program's own SubX.
fn start-reach self: (addr translator) {
  var reached: (addr int-vector) <- address self.linker.reached-functions
  pad-ints reached, self.program.function-count, 0
  {
    var entry: int <- name-for self, "Entry"
    var own?: boolean <- own-label? self, entry
    break-if own? != 0/false
    reach-name self, entry, Side-library
  }
  var layouts: int <- name-for self, "__Layouts"
  reach-name self, layouts, Side-library
  var ranges: (addr int-vector) <- address self.linker.own-ranges
  var next: int <- copy 0
  {
    break-if next = ranges.count
    var start: int, end: int <- range-at ranges, next
    reach-from-subx self, start, end, Side-program
    next <- add 2
    loop
  }
}

fn reach-from-subx self: (addr translator), start: int, end: int, side: int {
  var text: (addr array byte) <- lookup self.program.sources.text.bytes
  var names: (addr name-table) <- address self.program.names
  {
    break-if start = end
    var kind: int, line: int, word-end: int, line-end: int <- classify-subx-line text, start
    copy-to start, line-end
    loop-if kind != Line-other
    var ranges: (addr int-vector) <- address self.linker.line-names
    find-subx-names text, line, ranges
    var next: int <- copy 0
    {
      break-if next = ranges.count
      var first: int, last: int <- range-at ranges, next
      next <- add 2
      var name: int <- find-name names, text, first, last
      loop-if name = Not-found
      reach-name self, name, side
      loop
    }
    loop
  }
}

fn reach-name self: (addr translator), name: int, side: int {
  var kind: int, id: int <- resolve-name self, name, side
  reach-definition self, kind, id
}

fn reach-callee self: (addr translator), callee: int {
  var kind: int, id: int <- resolve-callee self, callee
  reach-definition self, kind, id
}

fn reach-definition self: (addr translator), kind: int, id: int {
  {
    break-if kind != Defined-by-function
    reach-function self, id
  }
  {
    break-if kind != Defined-by-linker
    copy-to self.linker.run-tests-reached?, 1/true
  }
  break-if kind != Defined-by-part
  var parts: (addr array library-part) <- lookup self.linker.parts
  var part: (addr library-part) <- index parts, id
  break-if part.reached? != 0/false
  copy-to part.reached?, 1/true
  var pending: (addr int-vector) <- address self.linker.pending-parts
  push-int pending, id
}

# The program's own functions are all there anyway.
fn reach-function self: (addr translator), id: int {
  var functions: (addr array function) <- lookup self.program.functions
  var function: (addr function) <- index functions, id
  break-if function.side = Side-program
  var reached: (addr int-vector) <- address self.linker.reached-functions
  var already: int <- int-at reached, id
  break-if already != 0
  set-int-at reached, id, 1
  var pending: (addr int-vector) <- address self.linker.pending-functions
  push-int pending, id
}

# Follows everything that is pending. Translating a function shows what it needs, but its text is
# dropped, because the library is written in its own order.
fn reach-library self: (addr translator) {
  var pending-parts: (addr int-vector) <- address self.linker.pending-parts
  {
    break-if pending-parts.count = 0
    var id: int <- pop-int pending-parts
    var parts: (addr array library-part) <- lookup self.linker.parts
    var part: (addr library-part) <- index parts, id
    reach-from-subx self, part.text.start, part.text.end, Side-library
    loop
  }
  var pending-functions: (addr int-vector) <- address self.linker.pending-functions
  break-if pending-functions.count = 0
  var function: int <- pop-int pending-functions
  var size: int <- copy self.text.size
  compile-function self, function
  copy-to self.text.size, size
  loop
}
