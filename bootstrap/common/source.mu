# Reads the input files into one text.
#
# In that text each file has lost its byte-order mark and ends in a newline, so a scanner never
# needs to look for the end of the text inside a line. Carriage returns are still there.
# A file that cannot be read, or is not text, ends the program with a message.

# A file is judged to be text or not by this many bytes.
const Source-head-size 1024

# Adds the file called `name`, or standard input if that is `-`.
fn read-source self: (addr source-set), name: (addr array byte) {
  var storage: (handle array byte)
  {
    var standard-input?: boolean <- string-equal? name, "-"
    break-unless standard-input?
    var outcome: int <- read-stdin &storage
    add-file-contents self, "<stdin>", &storage, outcome
    return
  }
  var status: int <- read-file name, &storage
  add-file-contents self, name, &storage, status
}

# `status` tells how reading the file went.
fn add-file-contents self: (addr source-set), name: (addr array byte), contents: (addr handle array byte), status: int {
  {
    break-if status = 0
    fail-on-system-error name, status
  }
  var bytes: (addr array byte) <- copy *contents
  var size: int <- length bytes
  var start: int <- copy 0
  {
    var marked?: boolean <- range-starts-with? bytes, 0, size, "\xef\xbb\xbf"
    break-unless marked?
    start <- copy 3
  }
  refuse-unless-text bytes, start, size, name
  start-source self, name
  adopt: {
    {
      # A first file becomes the text as it is, which saves copying a large one.
      break-if start != 0
      break-if self.text.size != 0
      copy-object contents, &self.text.bytes
      copy-to self.text.size, size
      copy-to self.text.capacity, size
      break adopt
    }
    put-range &self.text, bytes, start, size
  }
  end-last-line self
}

fn refuse-unless-text text: (addr array byte), start: int, end: int, name: (addr array byte) {
  {
    var little-endian?: boolean <- range-starts-with? text, 0, end, "\xff\xfe"
    var big-endian?: boolean <- range-starts-with? text, 0, end, "\xfe\xff"
    little-endian? <- or big-endian?
    break-unless little-endian?
    fail-on-file name, "the file is UTF-16 text; save it as UTF-8"
  }
  {
    var head-end: int <- copy end
    {
      break-if head-end <= Source-head-size
      head-end <- copy Source-head-size
    }
    var zero: int <- find-byte text, 0, head-end, 0
    break-if zero = head-end
    fail-on-file name, "this is a binary file or UTF-16, not source text"
  }
  {
    break-if start = end
    var character: int <- copy text[start]
    increment start
    loop-if character = ' '
    loop-if character = '\t'
    loop-if character = '\n'
    loop-if character = '\r'
    loop-if character = 0xc/form-feed
    return
  }
  fail-on-file name, "the file is empty"
}

# Adds text that is already in memory, as if it were a file called `name`.
fn add-source self: (addr source-set), name: (addr array byte), contents: (addr array byte) {
  start-source self, name
  put-string &self.text, contents
  end-last-line self
}

fn start-source self: (addr source-set), name: (addr array byte) {
  push-int &self.starts, self.text.size
  put-string &self.names, name
  push-int &self.name-ends, self.names.size
}

fn end-last-line self: (addr source-set) {
  var start: int <- last-int &self.starts
  var ended?: boolean <- range-ends-with? self.text.bytes, start, self.text.size, "\n"
  break-if ended?
  put-byte &self.text, '\n'
}

fn source-count self: (addr source-set) -> _: int {
  return self.starts.count
}

# The positions where a file starts and ends.
fn source-range self: (addr source-set), file: int -> _: int, _: int {
  var start: int <- copy self.starts.items[file]
  increment file
  {
    break-if file = self.starts.count
    return start, self.starts.items[file]
  }
  {
    break-if self.expansion-start = 0
    return start, self.expansion-start
  }
  return start, self.text.size
}

# The start of the line in a file that some of the expanded text comes from.
fn trace-back self: (addr source-set), position: int -> _: int {
  {
    break-if self.expansion-start = 0
    break-if position < self.expansion-start
    subtract-from position, self.expansion-start
    var pair: int <- copy self.origins.count
    {
      pair <- subtract 2
      loop-if self.origins.items[pair] > position
    }
    pair <- increment
    return self.origins.items[pair]
  }
  return position
}

# The file and the line of a position. This counts newlines, so it is for messages only.
fn locate-position self: (addr source-set), any-position: int -> _: int, _: int {
  var position: int <- trace-back self, any-position
  var file: int <- copy self.starts.count
  var start: int <- copy 0
  {
    file <- decrement
    start <- copy self.starts.items[file]
    loop-if start > position
  }
  var line: int <- copy 0
  {
    line <- increment
    start <- find-byte self.text.bytes, start, position, '\n'
    start <- increment
    loop-if start <= position
  }
  return file, line
}

# Where a file's name, as it was typed, lies in `names`.
fn source-name-range self: (addr source-set), file: int -> _: int, _: int {
  var end: int <- copy self.name-ends.items[file]
  {
    break-if file = 0
    decrement file
    return self.name-ends.items[file], end
  }
  return 0, end
}

# Appends a file's name as messages show it: as it was typed.
fn put-source-path out: (addr byte-buffer), sources: (addr source-set), file: int {
  var start: int, end: int <- source-name-range sources, file
  put-range out, sources.names.bytes, start, end
}

# Appends a file's name as output shows it, which is never an absolute path.
fn put-source-name out: (addr byte-buffer), sources: (addr source-set), file: int {
  var start: int, end: int <- source-name-range sources, file
  {
    var absolute?: boolean <- range-starts-with? sources.names.bytes, start, end, "/"
    break-unless absolute?
    start <- put-way-up out, sources.names.bytes, start, end
  }
  put-as-utf8 out, sources.names.bytes, start, end
}

# Appends text, with U+FFFD for each part that is not UTF-8, as section 3.9 of the Unicode standard counts them.
fn put-as-utf8 out: (addr byte-buffer), text: (addr array byte), start: int, end: int {
  break-if start = end
  var missing: int, lowest: int, highest: int <- describe-lead-byte text[start]
  var next: int <- copy start
  {
    next <- increment
    break-if missing <= 0
    break-if next = end
    break-if text[next] < lowest
    break-if text[next] > highest
    lowest <- copy 0x80
    highest <- copy 0xbf
    missing <- decrement
    loop
  }
  {
    break-if missing != 0
    put-range out, text, start, next
  }
  {
    break-if missing = 0
    put-string out, "\xef\xbf\xbd"
  }
  copy-to start, next
  loop
}

# How many bytes follow `lead` (-1 if it starts nothing), and the range of the first. The narrow ranges keep out
# needlessly long forms, surrogates, and all above U+10FFFF.
fn describe-lead-byte lead: int -> _: int, _: int, _: int {
  {
    break-if lead >= 0x80
    return 0, 0, 0
  }
  {
    break-if lead < 0xc2
    break-if lead > 0xf4
    var count: int <- copy 1
    {
      break-if lead < 0xe0
      count <- copy lead
      count <- shift-right 4
      count <- subtract 0xc
    }
    {
      break-if lead != 0xe0
      return count, 0xa0, 0xbf
    }
    {
      break-if lead != 0xed
      return count, 0x80, 0x9f
    }
    {
      break-if lead != 0xf0
      return count, 0x90, 0xbf
    }
    {
      break-if lead != 0xf4
      return count, 0x80, 0x8f
    }
    return count, 0x80, 0xbf
  }
  return -1, 0, 0
}

fn source-name-ends-with? self: (addr source-set), file: int, suffix: (addr array byte) -> _: boolean {
  var start: int, end: int <- source-name-range self, file
  var result: boolean <- range-ends-with? self.names.bytes, start, end, suffix
  return result
}
