# The trace: one list of lines that a program appends to and its tests search.

# Starts an empty trace with room for `size` bytes. It grows if it needs more.
fn initialize-trace-stream size: int {
  var whole: int <- __total-size size, 1
  whole <- add __Stream-header-size
  var segment: int <- __trace-segment
  var pool: (addr allocation-descriptor) <- copy segment
  new-segment whole, pool
  var bounds: (addr __pool) <- copy pool
  var header: (addr __stream) <- copy bounds.next
  copy-to header.capacity, size
  var global: int <- __trace-stream
  var current: (addr int) <- copy global
  copy-to *current, bounds.next
  copy-to bounds.next, bounds.limit
}

# Appends a line to the trace, unless it is empty.
fn trace line: (addr array byte) {
  var size: int <- length line
  break-if size = 0
  size <- increment
  var found: int <- __trace-with-room size
  var lines: (addr stream byte) <- copy found
  write lines, line
  write lines, "\n"
}

# Empties the trace.
fn clear-trace-stream {
  var found: int <- __trace-with-room 0
  var lines: (addr stream byte) <- copy found
  clear-stream lines
}

# Looks forward for a whole line and moves past it. Stays put if there is none.
fn trace-scan line: (addr array byte) -> _: boolean {
  var found: int <- __trace-with-room 0
  var lines: (addr stream byte) <- copy found
  var start: int <- __unread lines
  {
    var empty?: boolean <- stream-empty? lines
    break-if empty? != 0/false
    var matches?: boolean <- next-line-matches? lines, line
    skip-next-line lines
    loop-if matches? = 0/false
    return 1/true
  }
  __advance lines, start
  return 0/false
}

# Checks that the trace has a line, and moves past it.
fn check-trace-contains line: (addr array byte), message: (addr array byte) {
  var found: int <- __trace-with-room 0
  var lines: (addr stream byte) <- copy found
  rewind-stream lines
  __check-trace line, message
}

# Checks that the trace has a line after the last one found, and moves past it.
fn check-trace-scans-to line: (addr array byte), message: (addr array byte) {
  __check-trace line, message
}

# The addresses of `Trace-stream` and `Trace-segment`.
sig __trace-stream -> _: int
sig __trace-segment -> _: int

fn __check-trace line: (addr array byte), message: (addr array byte) {
  var present?: boolean <- trace-scan line
  var found: int <- __trace-with-room 0
  var lines: (addr stream byte) <- copy found
  var start: int <- __unread lines
  var size: int <- __unread-size lines
  __judge-text present?, start, size, line, message
}

# The address of the trace, once it has room for `size` more bytes.
fn __trace-with-room size: int -> _: int {
  var global: int <- __trace-stream
  var current: (addr int) <- copy global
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
  return *current
}
