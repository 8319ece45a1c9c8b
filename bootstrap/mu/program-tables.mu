# Tables: `const NAME: (array T) {`, literals and constants on any number of lines, `}`.

fn table-header? self: (addr program) -> _: boolean {
  {
    break-if self.word-count < 3
    var colon?: boolean <- ends-with-colon? self, 1
    var last: int <- copy self.word-count
    last <- decrement
    {
      break-if self.words[2].name = Name-open-parenthesis
      break-if self.words[last].name = Name-open-brace
      return 0/false
    }
    return colon?
  }
  return 0/false
}

# The elements may name constants, so they are read after the scan of every file.
fn scan-table self: (addr program), file-end: int {
  var binding: binding
  scan-body self, file-end
  header: {
    read-binding self, 1, &binding
    increment binding.type-end
    break-if self.refused?
    {
      break-if binding.register != Not-found
      break-if binding.type-end = self.word-count, header
    }
    refuse-word self, 1, "a table starts with `const`, a name, a type and `{`"
  }
  var header-refused?: boolean <- copy self.refused?
  copy-to self.refused?, 0/false
  read-name-and-register self, 1, &binding
  var id: int <- add-constant self, binding.name
  break-if self.refused?
  break-if header-refused?
  # Any type stands in until the table's is read.
  copy-to self.constants[id].type, Slice-type
  copy-to self.constants[id].origin, Origin-table
  copy-to self.constants[id].value, self.tables.count
  copy-to self.constants[id].side, self.side
  copy-to self.constants[id].word.start, self.words[0].text.start
  copy-to self.constants[id].word.end, self.next-line
  push-int &self.tables, id
}

# Gives the table its type, and returns that of its elements. Those are left in `elements`. A string's is where it
# ends among the body's strings.
fn read-table self: (addr program), number: int -> _: int {
  var id: int <- copy self.tables.items[number]
  var table: (addr literal) <- copy &self.constants[id]
  copy-to self.side, table.side
  copy-to self.refused?, 0/false
  copy-to self.next-line, table.word.start
  read-words self, table.word.end
  var element-type: int <- read-table-type self, table
  copy-to self.elements.count, 0
  copy-to self.body.strings.size, 0
  lines: {
    read-words self, table.word.end
    var word: int <- copy 0
    {
      break-if self.refused?, lines
      loop-if word = self.word-count, lines
      {
        break-if self.word-count != 1
        break-if self.words[0].name = Name-close-brace, lines
      }
      read-element self, word, element-type
      word <- increment
      loop
    }
  }
  return element-type
}

fn read-table-type self: (addr program), table: (addr literal) -> _: int {
  var binding: binding
  read-binding self, 1, &binding
  copy-to table.type, Refused-type
  var type: int <- read-type self, &binding
  var element: int <- inside self, Array, type
  {
    break-if self.capacity != Not-found
    {
      break-if element = String-type
      break-if element = Int-type
      break-if element = Byte-type
      break-if element = Float-type
      element <- copy Not-found
    }
    break-if element = Not-found
    type <- wrap-type self, Addr, type
    copy-to table.type, type
    return element
  }
  refuse-word self, 1, "a table is an array of ints, bytes, floats or strings, with no capacity"
  return Refused-type
}

fn read-element self: (addr program), word: int, wanted: int {
  var element: literal
  read-word-as-literal self, word, &element
  {
    break-if element.type != String-type
    copy-to element.value, self.body.strings.size
  }
  push-int &self.elements, element.value
  {
    break-if element.origin = Origin-table
    break-if element.type = Not-found
    {
      break-unless self.types[element.type].number?
      copy-to element.type, Int-type
      break-if wanted != Byte-type
      break-if element.value u> 0xff
      return
    }
    break-if element.type != wanted
    return
  }
  refuse-unknown self, self.words[word].name, element.word.start, element.word.end, "this table cannot hold this"
}
