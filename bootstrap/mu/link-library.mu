# The embedded standard library, and the parts that its SubX files are linked by.

# The standard library: for each file, a line `std/PATH SIZE` and then its bytes.
sig library-text out: (addr handle array byte)

fn add-library sources: (addr source-set) {
  var storage: (handle array byte)
  library-text &storage
  var library: (addr array byte) <- copy storage
  var size: int <- length library
  var next: int <- copy 0
  {
    next <- add-library-file sources, library, next
    loop-if next < size
  }
}

# Returns where the next file's line starts.
fn add-library-file sources: (addr source-set), library: (addr array byte), start: int -> _: int {
  var end: int <- length library
  var next: int <- find-byte library, start, end, ' '
  var storage: (handle array byte)
  var name-size: int <- copy next
  name-size <- subtract start
  populate &storage, name-size
  var name: (addr array byte) <- copy storage
  copy-range library, start, name, 0, name-size
  start-source sources, name
  var size: int <- copy 0
  {
    next <- increment
    var digit: int <- copy library[next]
    break-if digit = '\n'
    digit <- subtract '0'
    size <- multiply 10
    size <- add digit
    loop
  }
  next <- increment
  end <- copy next
  end <- add size
  put-range &sources.text, library, next, end
  return end
}

fn find-parts self: (addr translator), file: int {
  var next: int, end: int <- source-range &self.program.sources, file
  var line: int <- copy 0
  copy-to self.linker.in-data?, 0/false
  {
    break-if next = end
    var start: int <- copy next
    var kind: int, first: int, word-end: int, line-end: int <- classify-subx-line self.program.sources.text.bytes, start
    next <- copy line-end
    line <- increment
    follow-segment self, kind
    # A comment after a part's last line belongs to the next.
    loop-if kind = Line-empty
    loop-if kind = Line-code-header
    loop-if kind = Line-data-header
    {
      break-if kind != Line-label
      break-if self.program.sources.text.bytes[first] = '$'
      add-part self, file, line, start
    }
    var latest: int <- copy self.linker.part-count
    latest <- decrement
    copy-to self.linker.parts[latest].text.end, next
    loop-if kind != Line-label
    var name: int <- label-name self, first, word-end
    set-by-name &self.linker.part-labels, name, latest
    loop
  }
}

fn add-part self: (addr translator), file: int, line: int, start: int {
  var room: int <- length self.linker.parts
  grow-if-full &self.linker.parts, room, self.linker.part-count
  var part: (addr library-part) <- copy &self.linker.parts[self.linker.part-count]
  increment self.linker.part-count
  copy-to part.file, file
  copy-to part.first-line, line
  copy-to part.code?, self.linker.in-data?
  xor-with part.code?, 1
  copy-to part.text.start, start
}
