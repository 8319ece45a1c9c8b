# Reads the input files into one text.
#
# In that text each file has lost its byte-order mark and ends in a newline, so a scanner never
# needs to look for the end of the text inside a line. Carriage returns are still there.
# A file that cannot be read, or is not text, ends the program with a message.

const Read-only 0
const File-kind-mask 0xf000
const Folder-kind 0x4000
const Regular-file-kind 0x8000
const Interrupted -4
const Smallest-read 0x10000

# Adds the file called `name`, or standard input if that is `-`.
fn read-source self: (addr source-set), name: (addr array byte) {
  var text: (addr byte-buffer) <- get self, text
  {
    var standard-input?: boolean <- string-equal? name, "-"
    break-if standard-input? = 0/false
    start-source self, "<stdin>"
    read-to-end text, Standard-input, "<stdin>"
    finish-source self, "<stdin>"
    return
  }
  var mode: int, size: int <- file-status name
  {
    break-if mode >= 0
    fail-on-system-error name, mode
  }
  mode <- and File-kind-mask
  {
    break-if mode != Folder-kind
    fail-on-file name, "this is a folder, not a file"
  }
  var descriptor: int <- open-descriptor name, Read-only, 0
  {
    break-if descriptor >= 0
    fail-on-system-error name, descriptor
  }
  start-source self, name
  size <- add Smallest-read
  reserve-bytes text, size
  read-to-end text, descriptor, name
  close-descriptor descriptor
  finish-source self, name
}

# Adds text that is already in memory, as if it were a file called `name`.
fn add-source self: (addr source-set), name: (addr array byte), contents: (addr array byte) {
  start-source self, name
  var text: (addr byte-buffer) <- get self, text
  put-string text, contents
  end-last-line self
}

fn start-source self: (addr source-set), name: (addr array byte) {
  var starts: (addr int-vector) <- get self, starts
  push-int starts, self.text.size
  var names: (addr byte-buffer) <- get self, names
  put-string names, name
  var name-ends: (addr int-vector) <- get self, name-ends
  push-int name-ends, names.size
}

fn read-to-end text: (addr byte-buffer), descriptor: int, name: (addr array byte) {
  reserve-bytes text, Smallest-read
  var room: int <- copy text.capacity
  room <- subtract text.size
  var bytes: (addr array byte) <- lookup text.bytes
  var count: int <- read-descriptor descriptor, bytes, text.size, room
  break-if count = 0
  loop-if count = Interrupted
  {
    break-if count > 0
    fail-on-system-error name, count
  }
  add-to text.size, count
  loop
}

# Checks the file that was just read, and gives it the shape that scanners rely on.
fn finish-source self: (addr source-set), name: (addr array byte) {
  var starts: (addr int-vector) <- get self, starts
  var start: int <- last-int starts
  var text: (addr array byte) <- lookup self.text.bytes
  refuse-unless-text text, start, self.text.size, name
  {
    var marked?: boolean <- range-starts-with? text, start, self.text.size, "\xef\xbb\xbf"
    break-if marked? = 0/false
    remove-byte-order-mark self, start
  }
  end-last-line self
}

fn refuse-unless-text text: (addr array byte), start: int, end: int, name: (addr array byte) {
  {
    break-if start != end
    fail-on-file name, "the file is empty"
  }
  {
    var little-endian?: boolean <- range-starts-with? text, start, end, "\xff\xfe"
    var big-endian?: boolean <- range-starts-with? text, start, end, "\xfe\xff"
    little-endian? <- or big-endian?
    break-if little-endian? = 0/false
    fail-on-file name, "the file is UTF-16; save it as UTF-8"
  }
  var zero: int <- find-byte text, start, end, 0
  break-if zero = end
  fail-on-file name, "this is a binary file, not source text"
}

fn remove-byte-order-mark self: (addr source-set), start: int {
  var text: (addr array byte) <- lookup self.text.bytes
  subtract-from self.text.size, 3
  var count: int <- copy self.text.size
  count <- subtract start
  var from: int <- copy start
  from <- add 3
  copy-elements text, from, text, start, count
}

fn end-last-line self: (addr source-set) {
  var starts: (addr int-vector) <- get self, starts
  var start: int <- last-int starts
  var text: (addr array byte) <- lookup self.text.bytes
  var ended?: boolean <- range-ends-with? text, start, self.text.size, "\n"
  break-if ended? != 0/false
  var buffer: (addr byte-buffer) <- get self, text
  put-byte buffer, '\n'
}

fn source-count self: (addr source-set) -> _: int {
  return self.starts.count
}

# The positions where a file starts and ends.
fn source-range self: (addr source-set), file: int -> _: int, _: int {
  var starts: (addr int-vector) <- get self, starts
  var start: int <- int-at starts, file
  increment file
  {
    break-if file = starts.count
    var end: int <- int-at starts, file
    return start, end
  }
  return start, self.text.size
}

# The file and the line of a position. This counts newlines, so it is for messages only.
fn locate-position self: (addr source-set), position: int -> _: int, _: int {
  var starts: (addr int-vector) <- get self, starts
  var file: int <- copy starts.count
  var start: int <- copy 0
  {
    file <- decrement
    start <- int-at starts, file
    loop-if start > position
  }
  var text: (addr array byte) <- lookup self.text.bytes
  var line: int <- copy 0
  {
    line <- increment
    start <- find-byte text, start, position, '\n'
    start <- increment
    loop-if start <= position
  }
  return file, line
}

# Where a file's name, as it was typed, lies in `names`.
fn source-name-range self: (addr source-set), file: int -> _: int, _: int {
  var name-ends: (addr int-vector) <- get self, name-ends
  var end: int <- int-at name-ends, file
  {
    break-if file = 0
    decrement file
    var start: int <- int-at name-ends, file
    return start, end
  }
  return 0, end
}

# Appends a file's name as messages show it: as it was typed.
fn put-source-path out: (addr byte-buffer), sources: (addr source-set), file: int {
  var start: int, end: int <- source-name-range sources, file
  var names: (addr array byte) <- lookup sources.names.bytes
  put-range out, names, start, end
}

# Appends a file's name as output shows it. An absolute path is cut to its last component,
# so that output does not depend on where the sources are kept.
fn put-source-name out: (addr byte-buffer), sources: (addr source-set), file: int {
  var start: int, end: int <- source-name-range sources, file
  var names: (addr array byte) <- lookup sources.names.bytes
  {
    var absolute?: boolean <- range-starts-with? names, start, end, "/"
    break-if absolute? = 0/false
    {
      var slash: int <- find-byte names, start, end, '/'
      break-if slash = end
      start <- copy slash
      start <- increment
      loop
    }
  }
  put-range out, names, start, end
}

fn source-name-ends-with? self: (addr source-set), file: int, suffix: (addr array byte) -> _: boolean {
  var start: int, end: int <- source-name-range self, file
  var names: (addr array byte) <- lookup self.names.bytes
  var result: boolean <- range-ends-with? names, start, end, suffix
  return result
}
