# Writes the `#@` comments that tie code to its source. docs/marks.md has the notation.

fn mark-statement self: (addr translator), statement: (addr statement) {
  copy-to self.line, statement.line
  mark-line self, statement.line, statement.text.start, statement.text.end
}

# The source from `start` up to `end` goes beside it, for people.
fn mark-line self: (addr translator), line: int, start: int, end: int {
  indent self
  emit self, "#@ "
  emit-decimal self, line
  {
    break-if start = end
    emit self, " | "
    emit-source self, start, end
  }
  end-line self
}

fn mark-outputs self: (addr translator), first: int, end: int {
  break-if first = end
  var slot: (addr slot) <- copy &self.program.slots[first]
  indent self
  emit self, "#@ output "
  emit-name self, slot.register
  emit-byte self, ' '
  emit-source self, slot.type-text.start, slot.type-text.end
  end-line self
  increment first
  loop
}

fn mark-variable self: (addr translator), id: int, at: int, offset: int {
  var variable: (addr variable) <- copy &self.program.body.variables[id]
  break-if variable.name = Not-found
  increment self.marked-variables
  indent self
  emit self, "#@ var "
  emit-name self, variable.name
  emit-byte self, ' '
  var register: int <- location-register at
  emit-name self, register
  {
    break-if at != At-frame
    {
      break-if offset < 0
      emit-byte self, '+'
    }
    emit-decimal self, offset
  }
  emit-type self, variable.size, &variable.type-text
  end-line self
}

fn emit-type self: (addr translator), number: int, type: (addr span) {
  emit-byte self, ' '
  emit-decimal self, number
  emit-byte self, ' '
  emit-source self, type.start, type.end
}

# Ends the scope of all but the first `remaining` variables.
fn mark-drop self: (addr translator), remaining: int {
  var count: int <- copy self.marked-variables
  count <- subtract remaining
  break-if count = 0
  indent self
  emit self, "#@ drop "
  emit-decimal self, count
  end-line self
  copy-to self.marked-variables, remaining
}

fn mark-file self: (addr translator), file: int {
  emit self, "#@ file "
  # The name is written to find out what it is, and then replaced by its quoted form.
  var start: int <- copy self.text.size
  put-source-name &self.text, &self.program.sources, file
  var name: int <- take-name-from-text self, start
  var first: int, end: int <- name-range &self.program.names, name
  emit-quoted self, self.program.names.spellings.bytes, first, end
  end-line self
}

# Removes the text from `start` on, and returns it as a name.
fn take-name-from-text self: (addr translator), start: int -> _: int {
  var name: int <- name-of-text &self.program, self.text.bytes, start, self.text.size
  copy-to self.text.size, start
  return name
}

# Describes the library's records, or the program's own.
fn mark-records self: (addr translator), side: int {
  var id: int <- copy -1
  {
    id <- increment
    break-if id = self.program.record-count
    var record: (addr record) <- copy &self.program.records[id]
    loop-if record.side != side
    emit self, "#@ type "
    emit-name self, record.name
    emit-byte self, ' '
    emit-decimal self, record.size
    end-line self
    mark-fields self, record.fields, record.end
    loop
  }
}

fn mark-fields self: (addr translator), first: int, end: int {
  break-if first = end
  var field: (addr field) <- copy &self.program.fields[first]
  emit self, "#@ field "
  emit-name self, field.name
  emit-type self, field.offset, &field.type-text
  {
    # The source may give the length by a constant's name.
    break-if field.length = Not-found
    emit-decimal self, field.length
    emit-byte self, ')'
  }
  end-line self
  increment first
  loop
}
