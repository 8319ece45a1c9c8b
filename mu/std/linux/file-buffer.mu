# How a buffered file works.
#
# SubX knows the start of the layout: a descriptor or the address of a stream, then a stream that is the buffer.
# A file that has no more than that is *plain*, and its failures are run-time errors. SubX makes those.
#
# The library's own files keep details in the first bytes of the buffer, and then an area for each direction that they
# allow. The stream's header describes one area at a time, in such a way that the other direction finds nothing to do
# and comes here: a reader's `capacity` is its `write`, and a writer's `read` is its `capacity`.

type __file-details {
  kind: int
  # Where the area for each direction starts in the buffer, or 0 if the file does not go that way.
  read-area: int
  write-area: int
  area-size: int
  writing?: boolean
  # While the file is writing: the bytes that were read ahead, and could not be given back.
  kept-read: int
  kept-write: int
  # The first failure, whether a failure stops the program, and whether the program has been told of it.
  status: int
  stops?: boolean
  told?: boolean
  # What was flushed to a file in memory.
  memory: (handle stream byte)
}

type __file {
  # A file in memory is its own source.
  source: int
  buffer: __stream
  details: __file-details
}

type __files {
  # The library's open files, by descriptor.
  open: (handle array handle buffered-file)
  # Room for the arguments of poll.
  requests: (handle array __poll-request)
}

sig __files -> _: (addr __files)

# Makes the program's end call `__flush-every-file`.
sig __flush-files-at-exit

# `Stdout` and `Stderr`.
sig __plain-stdout -> _: (addr buffered-file)
sig __plain-stderr -> _: (addr buffered-file)

# The kinds of file. Writing to the last two fails, and raises no signal, when the other end is gone.
const __In-memory 1
const __Ordinary 2
const __Pipe 3
const __Socket 4

# The directions, numbered as in the flags of open.
const __Reads 0
const __Writes 1
const __Reads-and-writes 2

# The source of a closed file.
const __No-source -1

const __Buffer-offset 4
const __File-header-size 16
const __Details-size 48
const __Large-area 0x8000
const __Small-area 0x1000
const __Plain-standard-capacity 8

# Points `out` at a new file. One in memory has no descriptor.
fn __new-file kind: int, descriptor: int, direction: int, area-size: int, out: (addr handle buffered-file) -> _: (addr __file) {
  var write-area: int <- copy __Details-size
  {
    break-if direction != __Reads-and-writes
    write-area <- add area-size
  }
  var size: int <- copy write-area
  size <- add area-size
  size <- add __File-header-size
  var raw: (addr __handle) <- copy out
  __allocate raw, size
  var file: (addr buffered-file) <- lookup *out
  var header: (addr __file) <- copy file
  copy-to header.details.kind, kind
  copy-to header.details.area-size, area-size
  {
    break-if direction = __Writes
    copy-to header.details.read-area, __Details-size
  }
  {
    break-if direction = __Reads
    copy-to header.details.write-area, write-area
  }
  copy-to header.source, header
  {
    break-if kind = __In-memory
    copy-to header.source, descriptor
    var entry: (addr handle buffered-file) <- __entry-for descriptor
    copy-object out, entry
    __flush-files-at-exit
  }
  return header
}

# The place in the table of open files, which grows to have one.
fn __entry-for descriptor: int -> _: (addr handle buffered-file) {
  var files: (addr __files) <- __files
  var table: (addr array handle buffered-file) <- lookup files.open
  {
    break-if table != 0
    populate &files.open, 16
  }
  {
    table <- lookup files.open
    var count: int <- length table
    break-if descriptor < count
    grow-array &files.open
    loop
  }
  return &table[descriptor]
}

# The library's open file on a descriptor, or null.
fn __file-on descriptor: int -> _: (addr buffered-file) {
  var files: (addr __files) <- __files
  var table: (addr array handle buffered-file) <- lookup files.open
  {
    break-if table = 0
    var count: int <- length table
    break-if descriptor u>= count
    var file: (addr buffered-file) <- copy table[descriptor]
    return file
  }
  return 0
}

# A file's details, or null if it is plain. A closed file is a run-time error.
fn __details file: (addr buffered-file) -> _: (addr __file-details) {
  var header: (addr __file) <- copy file
  {
    break-if header.source != __No-source
    __fail "the file is closed", 0, 0
  }
  {
    break-if header.source = header
    var own: (addr buffered-file) <- __file-on header.source
    break-if own = file
    return 0
  }
  return &header.details
}

# The descriptor behind a file, or -1 if it is in memory.
fn __descriptor file: (addr buffered-file) -> _: int {
  __details file
  var header: (addr __file) <- copy file
  {
    break-if header.source u< __Descriptor-limit
    return -1
  }
  return header.source
}

fn __buffer file: (addr buffered-file) -> _: (addr stream byte) {
  var start: int <- copy file
  start <- add __Buffer-offset
  var buffer: (addr stream byte) <- copy start
  return buffer
}

fn __set-buffer header: (addr __file), read: int, write: int, capacity: int {
  copy-to header.buffer.read, read
  copy-to header.buffer.write, write
  copy-to header.buffer.capacity, capacity
}

# How many bytes wait to be read in the buffer.
fn __read-ahead-size file: (addr buffered-file) -> _: int {
  var header: (addr __file) <- copy file
  var size: int <- copy header.buffer.write
  size <- subtract header.buffer.read
  {
    break-if size >= 0
    return 0
  }
  return size
}

# Keeps the first failure. From then on the file is at its end, and drops what is written.
fn __keep-failure header: (addr __file), format: (addr array byte), status: int {
  break-if status >= 0
  break-if header.details.status != 0
  copy-to header.details.status, status
  copy-to header.details.writing?, 0/false
  __set-buffer header, 0, 0, 0
  break-unless header.details.stops?
  __fail-on-descriptor format, header.source, status
}

fn __note-read header: (addr __file), status: int {
  __keep-failure header, "cannot read from descriptor %d: %s", status
}

fn __note-write header: (addr __file), status: int {
  __keep-failure header, "cannot write to descriptor %d: %s", status
}

# The file's buffer with something unread in it, or null at the end.
fn __fill-buffer file: (addr buffered-file) -> _: (addr stream byte) {
  var header: (addr __file) <- copy file
  var buffer: (addr stream byte) <- __buffer file
  {
    break-if header.buffer.read < header.buffer.write
    var details: (addr __file-details) <- __details file
    {
      break-if details != 0
      __fill-plain header, buffer
    }
    {
      break-if details = 0
      __fill-own header, buffer
    }
    break-if header.buffer.read < header.buffer.write
    return 0
  }
  return buffer
}

fn __fill-plain header: (addr __file), buffer: (addr stream byte) {
  var runtime: (addr __globals) <- __runtime
  {
    break-if runtime.output != buffer
    __fail "standard output cannot be read", 0, 0
  }
  __set-buffer header, 0, 0, header.buffer.capacity
  {
    # The buffer of `Stdin` is tiny, so it is filled from the library's.
    break-if header.source != __Stdin
    var input: (addr buffered-file) <- __standard-input
    var pending: (addr stream byte) <- __fill-buffer input
    {
      break-if pending = 0
      __move-what-fits buffer, pending
    }
    return
  }
  __read header.source, buffer
}

# Reads once from a descriptor or a stream, and returns the count.
fn __read source: int, out: (addr stream byte) -> _: int {
  {
    break-if source u< __Descriptor-limit
    var in: (addr stream byte) <- copy source
    var moved: int <- __move-what-fits out, in
    return moved
  }
  var count: int <- __read-descriptor source, out
  {
    break-if count >= 0
    __fail-on-descriptor "cannot read from descriptor %d: %s", source, count
  }
  return count
}

fn __fill-own header: (addr __file), buffer: (addr stream byte) {
  __start-reading header
  break-if header.buffer.read < header.buffer.write
  break-if header.details.status != 0
  var start: int <- copy header.details.read-area
  var to: int <- __stream-data buffer
  to <- add start
  var end: int <- __read-behind header, to, header.details.area-size
  break-if end = 0
  end <- add start
  __set-buffer header, start, end, end
}

fn __start-reading header: (addr __file) {
  __stop-writing header
  break-if header.details.read-area != 0
  __note-read header, __Error-bad-descriptor
}

# Reads once from what is behind one of the library's files. Returns the count: 0 at the end, or on failure.
fn __read-behind header: (addr __file), to: int, size: int -> _: int {
  {
    break-if header.details.kind != __In-memory
    var memory: (addr stream byte) <- lookup header.details.memory
    var count: int <- __unread-size memory
    count <- __minimum count, size
    var from: int <- __consume memory, count
    __copy-bytes from, to, count
    return count
  }
  __flush-output
  var count: int <- __transfer __Sys-read, header.source, to, size, __Can-read
  {
    break-if count >= 0
    __note-read header, count
    return 0
  }
  return count
}

# Makes room in the buffer for at least a byte. Returns false if the file has failed.
fn __make-room file: (addr buffered-file) -> _: boolean {
  var header: (addr __file) <- copy file
  var details: (addr __file-details) <- __details file
  {
    break-if details != 0
    __drain-plain file
    {
      # `Stdout` and `Stderr` start with no capacity, so that the first write comes here.
      break-if header.buffer.capacity != 0
      copy-to header.buffer.capacity, __Plain-standard-capacity
      __flush-files-at-exit
    }
    return 1/true
  }
  __stop-writing header
  {
    break-if details.write-area != 0
    __note-write header, __Error-bad-descriptor
  }
  {
    break-if details.status = 0
    return 0/false
  }
  __give-back file
  copy-to details.kept-read, header.buffer.read
  copy-to details.kept-write, header.buffer.write
  var end: int <- copy details.write-area
  end <- add details.area-size
  __set-buffer header, end, details.write-area, end
  copy-to details.writing?, 1/true
  return 1/true
}

# Moves a file on disk back over what was read ahead, and forgets that. Any other file keeps it.
fn __give-back file: (addr buffered-file) {
  var header: (addr __file) <- copy file
  var size: int <- __read-ahead-size file
  break-if size = 0
  var details: (addr __file-details) <- __details file
  {
    break-if details = 0
    break-if details.kind = __Ordinary
    return
  }
  var offset: __two-words
  subtract-from offset.low, size
  copy-to offset.high, -1
  var status: int <- __seek header.source, &offset, From-here
  break-if status != 0
  copy-to header.buffer.read, header.buffer.write
}

# Sends what waits to be written, and leaves the header describing the area for reading.
fn __stop-writing header: (addr __file) {
  break-unless header.details.writing?
  copy-to header.details.writing?, 0/false
  var from: int <- copy header
  from <- add __File-header-size
  from <- add header.details.write-area
  var size: int <- copy header.buffer.write
  size <- subtract header.details.write-area
  __set-buffer header, header.details.kept-read, header.details.kept-write, header.details.kept-write
  __write-behind header, from, size
}

fn __write-behind header: (addr __file), from: int, size: int {
  {
    break-if header.details.kind != __In-memory
    reserve-stream &header.details.memory, size
    __write-bytes header.details.memory, from, size
    return
  }
  __flush-output
  {
    break-if header.details.kind != __Ordinary
    var status: int <- __write-fully header.source, from, size
    __note-write header, status
    return
  }
  var handler: int <- __handle-signal __Signal-broken-pipe, __Ignore
  var status: int <- __write-fully header.source, from, size
  __handle-signal __Signal-broken-pipe, handler
  __note-write header, status
}

fn __drain-plain file: (addr buffered-file) {
  var header: (addr __file) <- copy file
  var buffer: (addr stream byte) <- __buffer file
  var runtime: (addr __globals) <- __runtime
  {
    break-if runtime.output != buffer
    __flush-output
    return
  }
  var from: int <- __unread buffer
  var size: int <- __unread-size buffer
  __set-buffer header, 0, 0, header.buffer.capacity
  var out: (addr stream byte) <- copy header.source
  __send out, from, size
}

# Sends what waits to be written. A plain file has one area, which holds no such thing once it has been read from.
fn __settle file: (addr buffered-file) {
  var header: (addr __file) <- copy file
  var details: (addr __file-details) <- __details file
  {
    break-if details = 0
    __stop-writing header
    return
  }
  {
    break-if header.buffer.read > header.buffer.write  # standard output
    break-if header.buffer.read = 0
    return
  }
  break-if header.buffer.write = 0
  __drain-plain file
}

fn __write-to-file out: (addr buffered-file), from: int, size: int {
  var start: int <- copy out
  start <- add __Buffer-offset
  var header: (addr __stream) <- copy start
  var room: int <- copy header.capacity
  room <- subtract header.write
  {
    break-if size > room
    var buffer: (addr stream byte) <- copy start
    __write-bytes buffer, from, size
    return
  }
  __write-past-buffer out, from, size
}

fn __write-past-buffer out: (addr buffered-file), from: int, size: int {
  var header: (addr __file) <- copy out
  {
    # So much gains nothing from a copy.
    break-if size < __Large-area
    var usable?: boolean <- __make-room out
    var details: (addr __file-details) <- __details out
    {
      break-if details != 0
      var source: (addr stream byte) <- copy header.source
      __send source, from, size
    }
    {
      break-if details = 0
      break-unless usable?
      __write-behind header, from, size
    }
    return
  }
  var buffer: (addr stream byte) <- __buffer out
  var part: int <- copy header.buffer.capacity
  part <- subtract header.buffer.write
  part <- __minimum part, size
  __write-bytes buffer, from, part
  add-to from, part
  subtract-from size, part
  break-if size = 0
  var usable?: boolean <- __make-room out
  loop-if usable?
}

# Runs when the program ends. With `report?` false it is ending in a run-time error already.
fn __flush-every-file report?: boolean {
  __flush-standard-files
  var files: (addr __files) <- __files
  var table: (addr array handle buffered-file) <- lookup files.open
  break-if table = 0
  var descriptor: int <- length table
  {
    descriptor <- decrement
    break-if descriptor < 0
    var file: (addr buffered-file) <- __file-on descriptor
    loop-if file = 0
    var header: (addr __file) <- copy file
    copy-to header.details.stops?, 0/false
    __stop-writing header
    loop-unless report?
    loop-if header.details.kind != __Ordinary
    loop-if header.details.write-area = 0
    loop-if header.details.told?
    loop-if header.details.status = 0
    __fail-on-descriptor "a file that was never closed, on descriptor %d, has failed: %s", descriptor, header.details.status
  }
}

fn __flush-standard-files {
  var file: (addr buffered-file) <- __plain-stdout
  __flush-unless-closed file
  file <- __plain-stderr
  __flush-unless-closed file
}

fn __flush-unless-closed file: (addr buffered-file) {
  var header: (addr __file) <- copy file
  break-if header.source = __No-source
  __settle file
}
