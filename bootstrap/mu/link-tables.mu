# Writes the program's tables. They lie in the code segment, so the processor stops a write to one.

fn write-table self: (addr translator), number: int {
  var type: int <- read-table &self.program, number
  var size: int <- size-of &self.program, type
  size <- multiply self.program.elements.count
  emit self, "\n  align 4\n"
  emit-table-label self, number, Not-found
  emit self, ":\n"
  write-bytes-line self, size, Int-type
  var position: int <- copy 0
  {
    break-if position = self.program.elements.count
    write-element self, number, position, type
    position <- increment
    loop
  }
  break-if type != String-type
  var start: int <- copy 0
  position <- copy 0
  {
    break-if position = self.program.elements.count
    emit-table-label self, number, position
    emit self, ":\n"
    size <- copy self.program.elements.items[position]
    size <- subtract start
    write-bytes-line self, size, Int-type
    emit self, "  text "
    emit-quoted self, self.program.body.strings.bytes, start, self.program.elements.items[position]
    end-line self
    start <- add size
    position <- increment
    loop
  }
}

fn write-element self: (addr translator), number: int, position: int, type: int {
  {
    break-if type = String-type
    write-bytes-line self, self.program.elements.items[position], type
    return
  }
  emit self, "  bytes "
  emit-table-label self, number, position
  emit self, "/imm32\n"
}

fn write-bytes-line self: (addr translator), value: int, type: int {
  emit self, "  bytes 0x"
  put-hex &self.text, value, 1
  {
    break-if type != Byte-type
    emit self, "/imm8\n"
    return
  }
  emit self, "/imm32\n"
}

# That of a table, or of the string at a position in it.
fn emit-table-label self: (addr translator), number: int, position: int {
  emit self, "$$table."
  emit-decimal self, number
  break-if position = Not-found
  emit-byte self, '.'
  emit-decimal self, position
}
