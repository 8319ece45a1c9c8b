# Makes a complete SubX program of the translated functions: a head that declares the segments, and a
# tail with the program's own SubX and the library's functions and parts that something reaches.

fn write-head self: (addr translator) {
  emit self, "== code 0x09000000\n== data 0x19000000\n== code\n"
  mark-records self, Side-program
}

fn write-tail self: (addr translator) {
  var collector?: boolean <- has-collector? self
  {
    break-unless collector?
    write-root-starts self
  }
  copy-own-subx self
  emit self, "\n== code\n"
  write-library-functions self
  write-run-tests self
  copy-parts self, 1/code
  var table: int <- copy 0
  {
    break-if table = self.program.tables.count
    write-table self, table
    table <- increment
    loop
  }
  emit self, "\n== data\n"
  copy-parts self, 0/data
  end-line self
  {
    break-unless collector?
    write-root-table self
    write-root-ends self
  }
  mark-records self, Side-library
  emit self, "\n== lines 0x29000000\n#@ table\n__Line-table:\n  0/imm32\n"
}

fn mark-copy self: (addr translator), file: int, first-line: int {
  end-line self
  mark-file self, file
  emit self, "#@ copy "
  emit-decimal self, first-line
  end-line self
}

fn copy-own-subx self: (addr translator) {
  var file: int <- copy -1
  {
    file <- increment
    break-if file = self.linker.own-files
    var subx?: boolean <- subx-file? self, file
    loop-unless subx?
    mark-copy self, file, 1
    var start: int, end: int <- source-range &self.program.sources, file
    emit-source self, start, end
    loop
  }
}

fn write-library-functions self: (addr translator) {
  var id: int <- copy -1
  {
    id <- increment
    break-if id = self.linker.reached-functions.count
    loop-if self.linker.reached-functions.items[id] = 0
    compile-function self, id
    loop
  }
  fail-if-refused &self.program
}

# A test written in SubX may overwrite any register.
fn write-run-tests self: (addr translator) {
  break-unless self.linker.run-tests-reached?
  var name: int <- name-for self, "run-tests"
  var label: int <- library-label self, name
  end-line self
  emit-name self, label
  emit self, ":\n  #@ file \"std\"\n  #@ 1\n  55/push/ebp\n  8b/-> %esp 5/r32/ebp\n  60/push-all\n"
  var next: int <- copy -1
  {
    next <- increment
    break-if next = self.program.function-count
    var test?: boolean <- function-is-test? &self.program, &self.program.functions[next]
    loop-unless test?
    label <- function-label self, next
    write-call self, label, 0
    loop
  }
  next <- copy 0
  {
    break-if next = self.linker.own-tests.count
    label <- copy self.linker.own-tests.items[next]
    write-call self, label, 0
    next <- increment
    loop
  }
  emit self, "  61/pop-all\n  5d/pop/ebp\n  c3/return\n"
}

fn copy-parts self: (addr translator), code?: boolean {
  var id: int <- copy -1
  {
    id <- increment
    break-if id = self.linker.part-count
    var part: (addr library-part) <- copy &self.linker.parts[id]
    loop-unless part.reached?
    loop-if part.code? != code?
    mark-copy self, part.file, part.first-line
    var next: int <- copy part.text.start
    {
      next <- copy-library-line self, next
      loop-if next < part.text.end
    }
    loop
  }
}

# Copies a line, with the names that the program has taken escaped. Returns where the next starts.
fn copy-library-line self: (addr translator), start: int -> _: int {
  var kind: int, line: int, word-end: int, end: int <- classify-subx-line self.program.sources.text.bytes, start
  find-subx-names self.program.sources.text.bytes, start, &self.linker.line-names
  var copied: int <- copy start
  var next: int <- copy 0
  {
    break-if kind = Line-code-header
    break-if kind = Line-data-header
    break-if next = self.linker.line-names.count
    var first: int, last: int <- range-at &self.linker.line-names, next
    next <- add 2
    copied <- copy-through-name self, copied, first, last
    loop
  }
  emit-source self, copied, end
  return end
}

# Copies the source from `copied` up to the end of the name between `start` and `end`, and returns that end.
fn copy-through-name self: (addr translator), copied: int, start: int, end: int -> _: int {
  {
    var name: int <- find-name &self.program.names, self.program.sources.text.bytes, start, end
    break-if name = Not-found
    emit-source self, copied, start
    var label: int <- library-label self, name
    emit-name self, label
    return end
  }
  emit-source self, copied, end
  return end
}
