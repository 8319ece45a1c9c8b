# Writes SubX files again, with each use of a macro followed by the lines that it stands for.
# Definitions are left out. A use stays as a comment, so its arguments are ranges of the output.

const Most-expanded-bytes 0x4000000  # macros that use each other can double the text at each step
const Most-uses 1000000
const Deepest-use 64

# `ranges` has the start and the end of each file. If those define macros, the expanded text is added to `sources`,
# and its start and end replace the ranges.
fn expand-macros self: (addr macro-set), sources: (addr source-set), ranges: (addr int-vector) {
  var any?: boolean <- any-macro? sources, ranges
  break-unless any?
  find-macros self, sources, ranges
  var next: int <- copy 0
  {
    var start: int, end: int <- range-at ranges, next
    expand-file self, sources, start, end
    next <- add 2
    loop-if next < ranges.count
  }
  copy-to ranges.count, 0
  copy-to sources.expansion-start, sources.text.size
  push-int ranges, sources.text.size
  put-buffer &sources.text, &self.out
  push-int ranges, sources.text.size
}

fn any-macro? sources: (addr source-set), ranges: (addr int-vector) -> _: boolean {
  var next: int <- copy 0
  {
    break-if next = ranges.count
    var start: int, end: int <- range-at ranges, next
    next <- add 2
    start <- find-subx-line sources.text.bytes, start, end, "macro"
    loop-if start = end
    return 1/true
  }
  return 0/false
}

fn expand-file self: (addr macro-set), sources: (addr source-set), line: int, end: int {
  {
    break-if line = end
    var next: int <- next-subx-line sources.text.bytes, line
    var defined: int <- macro-defined-by self, sources.text.bytes, line
    {
      break-if defined = Not-found
      next <- next-subx-line sources.text.bytes, self.macros[defined].last-line
    }
    {
      break-if defined != Not-found
      var start: int <- start-expanded-line self, sources, line
      put-range &self.out, sources.text.bytes, line, next
      expand-if-used self, sources, start, line
    }
    copy-to line, next
    loop
  }
}

fn macro-defined-by self: (addr macro-set), text: (addr array byte), line: int -> _: int {
  var rest: int <- after-subx-keyword text, line, "macro"
  {
    break-if rest = Not-found
    var start: int, datum-end: int, end: int <- find-subx-word text, rest, ' '
    var id: int <- find-name &self.names, text, start, end
    return id
  }
  return Not-found
}

# Leaves room for a comment sign, and returns where that is. `origin` is the line that this one comes from.
fn start-expanded-line self: (addr macro-set), sources: (addr source-set), origin: int -> _: int {
  var start: int <- copy self.out.size
  push-int &sources.origins, start
  push-int &sources.origins, origin
  put-byte &self.out, ' '
  return start
}

# Expands the latest line of the output, which is at `start`, if it uses a macro.
fn expand-if-used self: (addr macro-set), sources: (addr source-set), start: int, origin: int {
  var written: (addr array byte) <- copy self.out.bytes
  var position: int, initial: int <- skip-subx-blanks written, start
  break-if initial != '('
  position <- increment
  var first: int, datum-end: int, end: int <- find-subx-word written, position, ')'
  break-if first = Not-found
  var id: int <- find-name &self.names, written, first, end
  break-if id = Not-found
  store-little-endian written, start, '#', 1
  var int-vector: int-vector
  read-macro-arguments sources, written, end, origin, &int-vector
  expand-use self, sources, id, &int-vector, origin
}

fn read-macro-arguments sources: (addr source-set), text: (addr array byte), from: int, origin: int, out: (addr int-vector) {
  var start: int, datum-end: int, end: int <- find-subx-word text, from, ')'
  {
    break-if start != Not-found
    fail-at sources, origin, "this use of a macro has no closing parenthesis"
  }
  {
    break-if start != end
    end <- increment
    start, datum-end, end <- find-subx-word text, end, ' '
    {
      break-if start = Not-found
      fail-at sources, origin, "only a comment can follow the use of a macro"
    }
    return
  }
  {
    break-if text[start] != '('
    fail-at sources, origin, "a call or a macro cannot be an argument"
  }
  push-range out, start, end
  copy-to from, end
  loop
}

fn expand-use self: (addr macro-set), sources: (addr source-set), id: int, arguments: (addr int-vector), origin: int {
  var used: (addr subx-macro) <- copy &self.macros[id]
  check-use self, sources, used, arguments, origin
  increment self.use-count
  var use-number: int <- copy self.use-count
  increment self.use-depth
  copy-to used.in-use?, 1/true
  var next: int <- copy used.body
  {
    break-if next = used.last-line
    var line: int <- copy next
    next <- next-subx-line sources.text.bytes, line
    var first: int, datum-end: int, end: int <- find-subx-word sources.text.bytes, line, ' '
    loop-if first = Not-found
    var start: int <- start-expanded-line self, sources, line
    substitute self, sources.text.bytes, line, id, arguments, use-number
    {
      break-if self.added-size <= Most-expanded-bytes
      fail-at sources, origin, "macros stand for more than 64 MiB of text"
    }
    expand-if-used self, sources, start, line
    loop
  }
  copy-to used.in-use?, 0/false
  decrement self.use-depth
}

fn check-use self: (addr macro-set), sources: (addr source-set), used: (addr subx-macro), arguments: (addr int-vector), origin: int {
  {
    break-unless used.in-use?
    fail-at sources, origin, "this macro uses itself, so it would never end"
  }
  {
    break-if self.use-depth < Deepest-use
    fail-at sources, origin, "macros use one another at most 64 deep"
  }
  {
    break-if self.use-count < Most-uses
    fail-at sources, origin, "macros are used more than a million times"
  }
  var count: int <- copy arguments.count
  count <- shift-right 1
  break-if count = used.parameter-count
  fail-at sources, origin, "the macro takes another number of arguments"
}

# Writes a line of a macro, with arguments for its parameters and the number of the use after its own labels.
fn substitute self: (addr macro-set), text: (addr array byte), line: int, id: int, arguments: (addr int-vector), use-number: int {
  var out: (addr byte-buffer) <- copy &self.out
  find-subx-names text, line, &self.line-names
  var line-end: int <- next-subx-line text, line
  add-to self.added-size, line-end
  subtract-from self.added-size, line
  var next: int <- copy 0
  {
    break-if next = self.line-names.count
    break-if self.added-size > Most-expanded-bytes
    var start: int, end: int <- range-at &self.line-names, next
    next <- add 2
    var meaning: int <- own-name-meaning self, id, text, start, end
    loop-if meaning = Not-found
    put-range out, text, line, start
    copy-to line, end
    subtract-from self.added-size, out.size
    {
      break-if meaning != Own-label
      put-range out, text, start, end
      put-byte out, '~'
      put-decimal out, use-number
    }
    {
      break-if meaning = Own-label
      meaning <- shift-left 1
      start, end <- range-at arguments, meaning
      put-range out, out.bytes, start, end
    }
    add-to self.added-size, out.size
    loop
  }
  put-range out, text, line, line-end
}
