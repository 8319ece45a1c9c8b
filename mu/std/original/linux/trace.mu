# The trace.
#
# The trace is one list of lines that a program appends to and its tests search.

# Starts an empty trace with room for `size` bytes. It grows if it needs more.
fn initialize-trace-stream size: int {
  var whole: int <- __total-size size, 1
  whole <- add __Stream-header-size
  var pool: (addr allocation-descriptor) <- __trace-segment
  new-segment whole, pool
  var bounds: (addr __pool) <- copy pool
  var header: (addr __stream) <- copy bounds.next
  copy-to header.capacity, size
  var current: (addr int) <- __trace-stream
  copy-to *current, bounds.next
  copy-to bounds.next, bounds.limit
}

# Appends a line to the trace, unless it is empty.
fn trace line: (addr array byte) {
  var size: int <- length line
  break-if size = 0
  size <- increment
  var lines: (addr stream byte) <- __trace-with-room size
  write lines, line
  write lines, "\n"
}

# Empties the trace.
fn clear-trace-stream {
  var lines: (addr stream byte) <- __trace-with-room 0
  clear-stream lines
}

# Looks forward for a whole line and moves past it. Stays put if there is none.
fn trace-scan line: (addr array byte) -> _: boolean {
  var lines: (addr stream byte) <- __trace-with-room 0
  var start: int <- __unread lines
  {
    var empty?: boolean <- stream-empty? lines
    break-if empty?
    var matches?: boolean <- next-line-matches? lines, line
    skip-next-line lines
    loop-unless matches?
    return 1/true
  }
  __advance lines, start
  return 0/false
}

# Checks that the trace has a line, and moves past it.
fn check-trace-contains line: (addr array byte), message: (addr array byte) {
  var lines: (addr stream byte) <- __trace-with-room 0
  rewind-stream lines
  __check-trace line, message
}

# Checks that the trace has a line after the last one found, and moves past it.
fn check-trace-scans-to line: (addr array byte), message: (addr array byte) {
  __check-trace line, message
}

# The addresses of `Trace-stream` and `Trace-segment`.
sig __trace-stream -> _: (addr int)
sig __trace-segment -> _: (addr allocation-descriptor)

fn __check-trace line: (addr array byte), message: (addr array byte) {
  var present?: boolean <- trace-scan line
  var lines: (addr stream byte) <- __trace-with-room 0
  var start: int <- __unread lines
  var size: int <- __unread-size lines
  __judge-text present?, start, size, line, message
}

# The trace, once it has room for `size` more bytes.
fn __trace-with-room size: int -> _: (addr stream byte) {
  var current: (addr int) <- __trace-stream
  {
    break-if *current != 0
    initialize-trace-stream size
  }
  var old: (addr __stream) <- copy *current
  var needed: int <- copy old.write
  needed <- add size
  {
    break-if needed <= old.capacity
    needed <- add old.capacity
    initialize-trace-stream needed
    var old-lines: (addr stream byte) <- copy old
    var lines: (addr stream byte) <- copy *current
    var from: int <- __stream-data old-lines
    __write-bytes lines, from, old.write
    __consume lines, old.read
  }
  var result: (addr stream byte) <- copy *current
  return result
}
