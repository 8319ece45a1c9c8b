# Finds the macros of some SubX files. expansion.mu replaces their uses.

const Own-label -2

# `ranges` has the start and the end of each file, in order.
fn find-macros self: (addr macro-set), sources: (addr source-set), ranges: (addr int-vector) {
  populate &self.macros, 16
  var open-blocks: int <- copy 0
  var next: int <- copy 0
  {
    break-if next = ranges.count
    var line: int, end: int <- range-at ranges, next
    next <- add 2
    {
      break-if line = end
      var change: int <- depth-change sources.text.bytes, line
      open-blocks <- add change
      {
        break-if open-blocks >= 0
        open-blocks <- copy 0
      }
      {
        var rest: int <- after-subx-keyword sources.text.bytes, line, "macro"
        break-if rest = Not-found
        refuse-misplaced-macro sources, line, open-blocks
        line <- read-macro self, sources, line, rest, end
      }
      line <- next-subx-line sources.text.bytes, line
      loop
    }
    loop
  }
}

# How a line changes the number of open blocks.
fn depth-change text: (addr array byte), line: int -> _: int {
  var start: int, initial: int <- skip-subx-blanks text, line
  {
    break-if initial != '{'
    return 1
  }
  {
    break-if initial != '}'
    return -1
  }
  return 0
}

fn refuse-misplaced-macro sources: (addr source-set), line: int, depth: int {
  break-if depth = 0
  fail-at sources, line, "a macro cannot be defined inside a block or another macro"
}

# `rest` is just after the keyword. Returns where the macro's last line starts.
fn read-macro self: (addr macro-set), sources: (addr source-set), header: int, rest: int, file-end: int -> _: int {
  var text: (addr array byte) <- copy sources.text.bytes
  var start: int, datum-end: int, end: int <- find-subx-word text, rest, ' '
  check-definable sources, header, start, end
  var id: int <- copy self.names.count
  var room: int <- length self.macros
  grow-if-full &self.macros, room, id
  var count: int <- read-macro-parameters self, sources, id, end
  copy-to self.macros[id].parameter-count, count
  var line: int <- next-subx-line text, header
  copy-to self.macros[id].body, line
  line <- read-macro-body self, sources, id, line, file-end
  {
    break-if line != file-end
    fail-at sources, header, "this macro is not closed in its file"
  }
  copy-to self.macros[id].last-line, line
  {
    var first: int <- intern &self.names, text, start, end
    break-if first = id
    fail-on-range sources, start, end, "this name is defined twice"
  }
  return line
}

fn check-definable sources: (addr source-set), line: int, start: int, end: int {
  {
    break-if start != Not-found
    fail-at sources, line, "this definition is not complete"
  }
  var valid?: boolean <- definable? sources.text.bytes, start, end
  break-if valid?
  fail-on-range sources, start, end, "this cannot be a name"
}

# Reads up to the `{` that ends the line, and returns how many there are.
fn read-macro-parameters self: (addr macro-set), sources: (addr source-set), id: int, from: int -> _: int {
  var text: (addr array byte) <- copy sources.text.bytes
  var count: int <- copy 0
  {
    var rest: int <- after-subx-keyword text, from, "{"
    break-if rest != Not-found
    var start: int, datum-end: int, end: int <- find-subx-word text, from, ' '
    {
      var short?: boolean <- short-parameter? text, start, end
      break-if short?
      check-definable sources, from, start, end
    }
    {
      var new?: boolean <- add-own-name self, id, text, start, end, count
      break-if new?
      fail-on-range sources, start, end, "this is a parameter twice"
    }
    count <- increment
    copy-to from, end
    loop
  }
  var brace-end: int <- after-subx-keyword text, from, "{"
  expect-only-comment sources, brace-end
  return count
}

# Nothing takes a parameter for a number, so it may have two letters.
fn short-parameter? text: (addr array byte), start: int, end: int -> _: boolean {
  no: {
    var position: int <- copy end
    position <- subtract 2
    break-if position != start
    {
      var letter: int <- copy text[position]
      letter <- or 0x20/lower-case
      break-if letter < 'a', no
      break-if letter > 'z', no
      position <- increment
      loop-if position < end
    }
    var taken?: boolean <- hex-digits? text, start, end
    break-if taken?
    taken? <- one-of? text, start, end, Subx-registers
    break-if taken?
    return 1/true
  }
  return 0/false
}

# Notes the `$` labels. Returns where the line of the closing brace starts, or else `file-end`.
fn read-macro-body self: (addr macro-set), sources: (addr source-set), id: int, line: int, file-end: int -> _: int {
  var text: (addr array byte) <- copy sources.text.bytes
  var depth: int <- copy 1
  {
    break-if line = file-end
    var start: int, datum-end: int, end: int <- find-subx-word text, line, ' '
    var change: int <- depth-change text, line
    depth <- add change
    {
      break-if depth != 0
      start <- increment
      expect-only-comment sources, start
      return line
    }
    {
      var rest: int <- after-subx-keyword text, line, "macro"
      break-if rest = Not-found
      refuse-misplaced-macro sources, line, depth
    }
    {
      var local?: boolean <- range-starts-with? text, start, end, "$"
      break-unless local?
      local? <- range-ends-with? text, start, end, ":"
      break-unless local?
      end <- decrement
      add-own-name self, id, text, start, end, Own-label
    }
    var next: int <- next-subx-line text, line
    copy-to line, next
    loop
  }
  return file-end
}

fn expect-only-comment sources: (addr source-set), from: int {
  var start: int, datum-end: int, end: int <- find-subx-word sources.text.bytes, from, ' '
  break-if start = Not-found
  fail-on-range sources, start, end, "only a comment can follow a brace"
}

# Returns false, and changes nothing, if the macro has that name already.
fn add-own-name self: (addr macro-set), id: int, text: (addr array byte), start: int, end: int, meaning: int -> _: boolean {
  {
    var known: int <- own-name-meaning self, id, text, start, end
    break-if known = Not-found
    return 0/false
  }
  intern &self.own-names, self.key.bytes, 0, self.key.size
  push-int &self.own-meanings, meaning
  return 1/true
}

# The position of a macro's parameter, Own-label or Not-found. Leaves what it looked for in `key`.
fn own-name-meaning self: (addr macro-set), id: int, text: (addr array byte), start: int, end: int -> _: int {
  copy-to self.key.size, 0
  put-little-endian &self.key, id, 4
  put-range &self.key, text, start, end
  var found: int <- find-name &self.own-names, self.key.bytes, 0, self.key.size
  {
    break-if found = Not-found
    found <- copy self.own-meanings.items[found]
  }
  return found
}
