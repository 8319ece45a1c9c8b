# Buffered files.
#
# A `buffered-file` is read or written a little at a time. What is written reaches the file when the
# buffer fills, at `flush`, at `close-file`, and when the program ends in any way but by a signal.
#
# A file keeps its first failure, such as a full disk, or a write to a file that is open for reading. From
# then on reads give the end of the file and writes are dropped, and `file-status` and `close-file` return
# the error. If a file that is written has failed and the program never asks, its end is a run-time error.
# On the standard files a failure is a run-time error at once.

# Opens a file to read. On failure `out` is unchanged.
fn open-file name: (addr array byte), out: (addr handle buffered-file) -> _/eax/must-use: int {
  var status: int <- __open-buffered name, __Open-to-read, 0, out
  return status
}

# Creates a file to write, or empties an existing one.
fn create-file name: (addr array byte), out: (addr handle buffered-file) -> _/eax/must-use: int {
  var status: int <- __open-buffered name, __Open-to-replace, __Data-mode, out
  return status
}

# Opens a file to write at its end, creating it if need be.
fn append-file name: (addr array byte), out: (addr handle buffered-file) -> _/eax/must-use: int {
  var status: int <- __open-buffered name, __Open-to-append, __Data-mode, out
  return status
}

# Opens a file both to read and to write, at its start, creating it if need be.
fn update-file name: (addr array byte), out: (addr handle buffered-file) -> _/eax/must-use: int {
  var status: int <- __open-buffered name, __Open-to-update, __Data-mode, out
  return status
}

# Points `out` at standard input. All readers of it share what was read ahead.
fn standard-input out: (addr handle buffered-file) {
  __standard-input
  var entry: (addr handle buffered-file) <- __entry-for __Stdin
  copy-object entry, out
}

# Points `out` at standard output. It shares its buffer with `print`, so the two stay in order.
fn standard-output out: (addr handle buffered-file) {
  var runtime: (addr __globals) <- __runtime
  var buffer: (addr __stream) <- copy runtime.output
  {
    break-if buffer.capacity != 0
    __start-buffering
    buffer <- copy runtime.output
  }
  copy-to buffer.read, 0x7fffffff/nothing-to-read
  var start: int <- copy buffer
  start <- subtract __Buffer-offset
  var header: (addr __file) <- copy start
  copy-to header.source, __Stdout
  start <- subtract 4
  var id: (addr int) <- copy start
  copy-to *id, __Static-id
  var raw: (addr __handle) <- copy out
  copy-to raw.id, __Static-id
  copy-to raw.payload, start
}

# Points `out` at an empty file in memory. What is written to it can be read back.
fn new-buffered-file out: (addr handle buffered-file) {
  var header: (addr __file) <- __new-file __In-memory, __No-source, __Reads-and-writes, __Small-area, out
  reserve-stream &header.details.memory, 0
}

# Points `out` at a file in memory that reads back `text`.
fn populate-buffered-file-containing text: (addr array byte), out: (addr handle buffered-file) {
  new-buffered-file out
  write-buffered *out, text
}

# Sends what was written and has not been sent.
fn flush out: (addr buffered-file) {
  var header: (addr __file) <- copy out
  var details: (addr __file-details) <- __details out
  {
    break-if details = 0
    __stop-writing header
    return
  }
  __drain-plain out
  break-if header.source != __Stdout
  __flush-output
}

# 0, or the first failure that the file has met. That tells the end of a file from a read that failed.
fn file-status file: (addr buffered-file) -> _/eax/must-use: int {
  var details: (addr __file-details) <- __details file
  {
    break-if details != 0
    return 0
  }
  {
    break-if details.status = 0
    copy-to details.told?, 1/true
  }
  return details.status
}

# Flushes and closes a file. Returns 0, or the first failure that it met.
fn close-file file: (addr buffered-file) -> _/eax/must-use: int {
  var header: (addr __file) <- copy file
  {
    break-if header.source != __No-source
    return __Error-bad-descriptor
  }
  __settle file
  var status: int <- file-status file
  var descriptor: int <- __descriptor file
  var own: (addr buffered-file) <- __file-on descriptor
  {
    break-if own != file
    var entry: (addr handle buffered-file) <- __entry-for descriptor
    clear-object entry
  }
  {
    break-if descriptor < 0
    status <- __close-after descriptor, status
  }
  {
    break-if header.source != header
    clear-object &header.details.memory
  }
  copy-to header.source, __No-source
  var runtime: (addr __globals) <- __runtime
  var buffer: (addr stream byte) <- __buffer file
  {
    # The buffer of standard output goes on serving `print`, whose next write fails.
    break-if runtime.output = buffer
    __set-buffer header, 0, 0, 0
  }
  return status
}

# Takes the next byte, or gives -1 at the end.
fn read-byte-buffered in: (addr buffered-file) -> _: byte {
  var start: int <- copy in
  start <- add __Buffer-offset
  var buffer: (addr __stream) <- copy start
  var position: int <- copy buffer.read
  {
    break-if position >= buffer.write
    start <- add position
    position <- increment
    copy-to buffer.read, position
    start <- add __Stream-header-size
    var here: (addr byte) <- copy start
    var letter: byte <- copy-byte *here
    return letter
  }
  var next: byte <- __read-byte-after-filling in
  return next
}

# The byte that `read-byte-buffered` would give, left unread.
fn peek-byte-buffered in: (addr buffered-file) -> _: int {
  var buffer: (addr stream byte) <- __fill-buffer in
  var letter: int <- peek-next-byte buffer
  return letter
}

# Takes the next character of a file, or gives -1 at the end.
fn read-code-point-utf8-buffered in: (addr buffered-file) -> _: code-point-utf8 {
  var lead: byte <- read-byte-buffered in
  var letter: code-point-utf8 <- copy lead
  {
    break-if letter >= 0xc0
    return letter
  }
  var trailers: int <- __trailer-count lead
  var shift: int <- copy 0
  {
    break-if trailers = 0
    var next: int <- peek-byte-buffered in
    var mark: int <- copy next
    mark <- and 0xc0
    break-if mark != __Trailer-mark
    read-byte-buffered in
    shift <- add 8
    next <- shift-left shift
    letter <- or next
    trailers <- decrement
    loop
  }
  return letter
}

# Replaces the stream that `line` points at with the next line, creating or growing it as needed. The
# line's end, LF or CR LF, is left out. Returns false at the end of the file.
fn next-line in: (addr buffered-file), line: (addr handle stream byte) -> _: boolean {
  reserve-stream line, 0
  var text: (addr stream byte) <- lookup *line
  truncate-stream text, 0
  var found?: boolean <- copy 0/false
  {
    var buffer: (addr stream byte) <- __fill-buffer in
    break-if buffer = 0
    found? <- copy 1/true
    var size: int, whole: int <- __line-size buffer
    var from: int <- __consume buffer, whole
    reserve-stream line, size
    text <- lookup *line
    __write-bytes text, from, size
    loop-if size = whole
    var start: int, end: int <- __unread-range text
    break-if start = end
    end <- decrement
    var last: int <- __byte-at end
    break-if last != '\r'
    end <- subtract start
    truncate-stream text, end
  }
  return found?
}

# Appends the next line, with its newline, to `out`; nothing at the end.
fn read-line-buffered in: (addr buffered-file), out: (addr stream byte) {
  var buffer: (addr stream byte) <- __fill-buffer in
  break-if buffer = 0
  var complete?: boolean <- __move-line buffer, out
  loop-unless complete?
}

# Points `out` at all the remaining lines, each with its newline.
fn read-lines in: (addr buffered-file), out: (addr handle array (handle array byte)) {
  var storage: (handle stream byte)
  __read-rest in, &storage
  var text: (addr stream byte) <- lookup storage
  var lines: (handle stream (handle array byte))
  populate-stream &lines, 8
  {
    var start: int <- __unread text
    skip-next-line text
    var end: int <- __unread text
    break-if start = end
    __add-piece &lines, start, end
    loop
  }
  stream-to-array lines, out
}

# Fills `bytes` from position `start` up to `end`. Returns how many were read: fewer only at the end of the file.
fn read-block in: (addr buffered-file), bytes: (addr array byte), start: int, end: int -> _: int {
  subtract-from end, start
  var to: int <- __range bytes, start, end
  var count: int <- __read-from-file in, to, end
  return count
}

# Fills the free room of `out`, and returns as `read-block` does.
fn fill-stream in: (addr buffered-file), out: (addr stream byte) -> _: int {
  var to: int, room: int <- __free-room out
  var count: int <- __read-from-file in, to, room
  var header: (addr __stream) <- copy out
  add-to header.write, count
  return count
}

# Writes the bytes from position `start` up to `end`.
fn write-block out: (addr buffered-file), bytes: (addr array byte), start: int, end: int {
  subtract-from end, start
  var from: int <- __range bytes, start, end
  __write-to-file out, from, end
}

# Writes `text`; a null string is empty.
fn write-buffered out: (addr buffered-file), text: (addr array byte) {
  break-if text = 0
  var size: int <- length text
  var from: int <- copy text
  from <- add 4
  __write-to-file out, from, size
}

# Writes the low byte of `n`.
fn write-byte-buffered out: (addr buffered-file), n: int {
  var start: int <- copy out
  start <- add __Buffer-offset
  var buffer: (addr __stream) <- copy start
  var position: int <- copy buffer.write
  {
    break-if position >= buffer.capacity
    start <- add position
    position <- increment
    copy-to buffer.write, position
    start <- add __Stream-header-size
    var to: (addr byte) <- copy start
    copy-byte-to *to, n
    return
  }
  __write-byte-after-draining out, n
}

# What the offset of `seek-file` counts from.
const From-start 0
const From-here 1
const From-end 2

# Moves to `offset` bytes past the origin. Only a file on disk can do that.
fn seek-file file: (addr buffered-file), offset: int, origin: int -> _/eax/must-use: int {
  var long-int: long-int
  set-long-int &long-int, offset
  var status: int <- seek-file-far file, &long-int, origin
  return status
}

# Like `seek-file`, with an offset of any size.
fn seek-file-far file: (addr buffered-file), offset: (addr long-int), origin: int -> _/eax/must-use: int {
  var target: __two-words
  copy-to target.low, offset.low
  copy-to target.high, offset.high
  var status: int <- __seek-file file, &target, origin
  return status
}

# Finds how many bytes of the file lie before the next that will be read or written.
fn file-position file: (addr buffered-file), out: (addr long-int) -> _/eax/must-use: int {
  __settle file
  var descriptor: int <- __descriptor file
  {
    break-if descriptor >= 0
    return __Error-cannot-seek
  }
  clear-object out
  var position: (addr __two-words) <- copy out
  var status: int <- __seek descriptor, position, From-here
  {
    break-if status != 0
    var size: int <- __read-ahead-size file
    size <- negate
    add-to-long-int out, size
  }
  return status
}

# All may read and write, less the umask.
const __Data-mode 0x1b6

# The id of an allocation that is not on the heap.
const __Static-id 0x11

fn __open-buffered name: (addr array byte), flags: int, mode: int, out: (addr handle buffered-file) -> _: int {
  var descriptor: int <- __open name, flags, mode
  {
    break-if descriptor >= 0
    return descriptor
  }
  var direction: int <- copy flags
  direction <- and 3
  {
    break-if direction = __Reads
    __survive-size-limit
  }
  __new-file __Ordinary, descriptor, direction, __Large-area, out
  return 0
}

fn __standard-input -> _: (addr buffered-file) {
  var file: (addr buffered-file) <- __file-on __Stdin
  {
    break-if file != 0
    var storage: (handle buffered-file)
    var header: (addr __file) <- __new-file __Ordinary, __Stdin, __Reads, __Large-area, &storage
    copy-to header.details.stops?, 1/true
    file <- lookup storage
    var buffer: (addr stream byte) <- __buffer file
    var runtime: (addr __globals) <- __runtime
    copy-to runtime.input, buffer
  }
  return file
}

fn __read-byte-after-filling in: (addr buffered-file) -> _: byte {
  var buffer: (addr stream byte) <- __fill-buffer in
  var next: int <- next-byte buffer
  # A byte in a register is a whole word, though no `copy` may say so.
  var letter: byte <- copy 0
  letter <- add next
  return letter
}

fn __write-byte-after-draining out: (addr buffered-file), n: int {
  var usable?: boolean <- __make-room out
  break-unless usable?
  var buffer: (addr stream byte) <- __buffer out
  append-byte buffer, n
}

# Returns the count, which is less than `size` only at the end.
fn __read-from-file in: (addr buffered-file), to: int, size: int -> _: int {
  var left: int <- copy size
  {
    break-if left = 0
    var count: int <- __read-some in, to, left
    add-to to, count
    left <- subtract count
    loop-if count > 0
  }
  subtract-from size, left
  return size
}

# Takes what was read ahead, or else reads once. Returns the count.
fn __read-some in: (addr buffered-file), to: int, size: int -> _: int {
  var header: (addr __file) <- copy in
  {
    # So much gains nothing from a copy.
    break-if size < __Small-area
    var details: (addr __file-details) <- __details in
    break-if details = 0
    break-if size < details.area-size
    __start-reading header
    break-if details.status != 0
    break-if header.buffer.read < header.buffer.write
    var count: int <- __read-behind header, to, size
    return count
  }
  var buffer: (addr stream byte) <- __fill-buffer in
  {
    break-if buffer != 0
    return 0
  }
  var count: int <- __unread-size buffer
  count <- __minimum count, size
  var from: int <- __consume buffer, count
  __copy-bytes from, to, count
  return count
}

# Appends all the rest of a file to a stream that grows.
fn __read-rest in: (addr buffered-file), out: (addr handle stream byte) {
  reserve-stream out, __Small-area
  var so-far: (addr stream byte) <- lookup *out
  fill-stream in, so-far
  var full?: boolean <- stream-full? so-far
  loop-if full?
}

fn __seek-file file: (addr buffered-file), offset: (addr __two-words), origin: int -> _: int {
  __settle file
  var descriptor: int <- __descriptor file
  {
    break-if descriptor >= 0
    return __Error-cannot-seek
  }
  __give-back file
  var status: int <- __seek descriptor, offset, origin
  return status
}
