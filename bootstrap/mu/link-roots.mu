# The table that tells the collector where its roots are, and the labels around them.
# Segment 0 is `data`, and the program's other data segments follow.

# Remembers the first header of one of those. `sign-end` is where its `==` ends.
fn note-segment self: (addr translator), sign-end: int {
  var text: (addr array byte) <- copy self.program.sources.text.bytes
  var start: int, datum-end: int, end: int <- find-subx-word text, sign-end, ' '
  break-if start = Not-found
  var standard?: boolean <- range-is? text, start, end, "data"
  break-if standard?
  var name: int <- name-of-text &self.program, text, start, end
  var known: int <- get-by-name &self.linker.segment-name-ends, name
  break-if known != Not-found
  set-by-name &self.linker.segment-name-ends, name, end
  push-int &self.linker.segments, name
}

fn has-collector? self: (addr translator) -> _: boolean {
  var name: int <- name-for self, "__roots"
  var part: int <- get-by-name &self.linker.part-labels, name
  return self.linker.parts[part].reached?
}

# This goes after Mu's functions, whose constants are no roots, and before any other data.
fn write-root-starts self: (addr translator) {
  emit self, "\n== data\n$$roots.start.0:\n"
  var number: int <- copy 0
  {
    break-if number = self.linker.segments.count
    var name: int <- copy self.linker.segments.items[number]
    number <- increment
    var name-end: int <- get-by-name &self.linker.segment-name-ends, name
    var start: int, datum-end: int, end: int <- find-subx-word self.program.sources.text.bytes, name-end, ' '
    emit self, "== "
    emit-name self, name
    emit self, " "
    {
      break-if start = Not-found
      emit-source self, start, end
    }
    emit-around-number self, "\n$$roots.start.", number, ":\n"
    loop
  }
  emit self, "== code\n"
}

# SubX may push any number of bytes. Mu's variables start at whole words.
fn write-root-table self: (addr translator) {
  var stride: int <- copy 4
  {
    break-if self.linker.own-ranges.count = 0
    stride <- copy 1
  }
  emit-around-number self, "$$roots:\n  ", stride, "/imm32/stride\n"
  var number: int <- copy 0
  {
    emit-around-number self, "  $$roots.start.", number, "/imm32"
    emit-around-number self, " $$roots.end.", number, "/imm32\n"
    number <- increment
    loop-if number <= self.linker.segments.count
  }
  emit self, "  0/imm32 0/imm32\n"
}

fn write-root-ends self: (addr translator) {
  var number: int <- copy 0
  {
    break-if number = self.linker.segments.count
    emit self, "== "
    emit-name self, self.linker.segments.items[number]
    number <- increment
    emit-around-number self, "\n$$roots.end.", number, ":\n"
    loop
  }
  emit self, "== data\n$$roots.end.0:\n"
}

fn emit-around-number self: (addr translator), before: (addr array byte), number: int, after: (addr array byte) {
  emit self, before
  emit-decimal self, number
  emit self, after
}
