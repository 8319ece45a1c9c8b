# Works out which of the library's functions and parts a program needs.

# Starts from the entry point and the program's own SubX.
fn start-reach self: (addr translator) {
  pad-ints &self.linker.reached-functions, self.program.function-count, 0
  {
    var entry: int <- name-for self, "Entry"
    var own?: boolean <- own-label? self, entry
    break-if own?
    reach-name self, entry, Side-library
  }
  var layouts: int <- name-for self, "__Layouts"
  reach-name self, layouts, Side-library
  var next: int <- copy 0
  {
    break-if next = self.linker.own-ranges.count
    var start: int, end: int <- range-at &self.linker.own-ranges, next
    reach-from-subx self, start, end, Side-program
    next <- add 2
    loop
  }
}

fn reach-from-subx self: (addr translator), start: int, end: int, side: int {
  var text: (addr array byte) <- copy self.program.sources.text.bytes
  {
    break-if start = end
    var kind: int, line: int, word-end: int, line-end: int <- classify-subx-line text, start
    copy-to start, line-end
    loop-if kind != Line-other
    find-subx-names text, line, &self.linker.line-names
    var next: int <- copy 0
    {
      break-if next = self.linker.line-names.count
      var first: int, last: int <- range-at &self.linker.line-names, next
      next <- add 2
      var name: int <- find-name &self.program.names, text, first, last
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
  break-if self.linker.parts[id].reached?
  copy-to self.linker.parts[id].reached?, 1/true
  push-int &self.linker.pending-parts, id
}

# The program's own functions are all there anyway.
fn reach-function self: (addr translator), id: int {
  break-if self.program.functions[id].side = Side-program
  break-if self.linker.reached-functions.items[id] != 0
  copy-to self.linker.reached-functions.items[id], 1
  push-int &self.linker.pending-functions, id
}

# Follows everything that is pending. Translating a function shows what it needs, but its text is
# dropped, because the library is written in its own order.
fn reach-library self: (addr translator) {
  {
    break-if self.linker.pending-parts.count = 0
    var id: int <- pop-int &self.linker.pending-parts
    reach-from-subx self, self.linker.parts[id].text.start, self.linker.parts[id].text.end, Side-library
    loop
  }
  break-if self.linker.pending-functions.count = 0
  var function: int <- pop-int &self.linker.pending-functions
  var size: int <- copy self.text.size
  compile-function self, function
  copy-to self.text.size, size
  loop
}
