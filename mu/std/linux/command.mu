# Running other programs.
#
# No shell comes between, so an argument arrives as it is, whatever it holds. Standard output is flushed first.
# The result of a program that has run is its exit status, or 128 plus the number of the signal that killed it.
# A negative result is an error in starting it, such as `Error-not-found`.

# A program to run; a new variable is an empty one. Set `input`, `output` or `errors` to give it an open file or an
# end of a pipe in place of this program's own standard file.
type command {
  input: (handle buffered-file)
  output: (handle buffered-file)
  errors: (handle buffered-file)
  state: __command
}

# Adds an argument. The first names the program, which is looked for in `PATH` unless it has a `/`.
fn add-argument program: (addr command), text: (addr array byte) {
  {
    var arguments: (addr stream (handle array byte)) <- lookup program.state.arguments
    break-if arguments != 0
    populate-stream &program.state.arguments, 8
  }
  var start: int <- __data text
  var end: int <- __end text
  __add-piece &program.state.arguments, start, end
}

# Runs a program, waits for it, and returns its result.
fn run-command program: (addr command) -> _/eax/must-use: int {
  var result: int <- start-command program
  {
    break-if result != 0
    result <- wait-for-command program
  }
  return result
}

# Like `run-command`, and points `out` at all that the program wrote to its standard output.
fn capture-command program: (addr command), out: (addr handle array byte) -> _/eax/must-use: int {
  var ends: __two-words
  var result: int <- __open-pipe &ends
  {
    break-if result != 0
    result <- __start program, ends.high
    __close ends.high
    var status: int <- copy result
    {
      break-if status != 0
      status <- __read-fully ends.low, out
    }
    __close ends.low
    break-if result != 0
    result <- wait-for-command program
    break-if status = 0
    return status
  }
  return result
}

# Starts a program, and returns a status without waiting for it.
fn start-command program: (addr command) -> _/eax/must-use: int {
  var status: int <- __start program, __No-source
  return status
}

# Waits for a program that was started, and returns its result.
fn wait-for-command program: (addr command) -> _/eax/must-use: int {
  {
    break-if program.state.process > 0
    return __Error-no-child
  }
  var ending: int
  var ending-address: (addr int) <- copy &ending
  var answer: int <- copy ending-address
  var process: int <- __system-call __Sys-waitpid, program.state.process, answer, 0
  copy-to program.state.process, 0
  {
    break-if process >= 0
    return process
  }
  var signal: int <- copy ending
  signal <- and 0x7f
  {
    break-if signal = 0
    signal <- add 128
    return signal
  }
  shift-right ending, 8
  and-with ending, 0xff
  return ending
}

# Makes a pipe: what is flushed to `writer` can be read from `reader`, which ends once `writer` is closed in every
# program that has it. With no reader left, a write fails with `Error-broken-pipe`.
fn make-pipe reader: (addr handle buffered-file), writer: (addr handle buffered-file) -> _/eax/must-use: int {
  var ends: __two-words
  var status: int <- __open-pipe &ends
  {
    break-if status != 0
    __new-file __Pipe, ends.low, __Reads, __Large-area, reader
    __new-file __Pipe, ends.high, __Writes, __Large-area, writer
  }
  return status
}

type __command {
  arguments: (handle stream (handle array byte))
  process: int
}

# The descriptors that become a program's standard ones.
type __standard-descriptors {
  input: int
  output: int
  errors: int
}

const __Error-no-child -10
const __Default-path "/usr/local/bin:/usr/bin:/bin"

# The low word gets the end to read from.
fn __open-pipe ends: (addr __two-words) -> _: int {
  var answer: int <- copy ends
  var status: int <- __system-call __Sys-pipe2, answer, __Close-on-exec, 0
  {
    break-if status != 0
    var reader: int <- __above-standard ends.low
    var writer: int <- __above-standard ends.high
    copy-to ends.low, reader
    copy-to ends.high, writer
    status <- __minimum reader, writer
    status <- __minimum status, 0
    break-if status = 0
    __close reader
    __close writer
  }
  return status
}

# `output`, unless it is `__No-source`, takes the place of the command's own.
fn __start program: (addr command), output: int -> _: int {
  var __standard-descriptors: __standard-descriptors
  var status: int <- __hand-over-files program, &__standard-descriptors
  {
    break-if output = __No-source
    copy-to __standard-descriptors.output, output
  }
  var arguments: int <- __kernel-strings program.state.arguments
  {
    break-if arguments != 0
    return Error-invalid-argument
  }
  # The new process writes here why it could not run the program. If it can, the pipe just closes.
  var ends: __two-words
  {
    break-if status != 0
    status <- __open-pipe &ends
    break-if status != 0
    var process: int <- __system-call __Sys-fork, 0, 0, 0
    {
      break-if process != 0
      __become arguments, &__standard-descriptors, ends.high
    }
    __close ends.high
    var failure: int
    var failure-address: (addr int) <- copy &failure
    var answer: int <- copy failure-address
    __system-call __Sys-read, ends.low, answer, 4
    __close ends.low
    status <- copy process
    break-if process < 0
    copy-to program.state.process, process
    status <- copy failure
    break-if status = 0
    var result: int <- wait-for-command program
  }
  return status
}

fn __hand-over-files program: (addr command), out: (addr __standard-descriptors) -> _: int {
  var file: (addr buffered-file) <- lookup program.input
  var input: int <- __hand-over file, __Stdin
  file <- lookup program.output
  var output: int <- __hand-over file, __Stdout
  file <- lookup program.errors
  var errors: int <- __hand-over file, __Stderr
  copy-to out.input, input
  copy-to out.output, output
  copy-to out.errors, errors
  {
    break-if input < 0
    break-if output < 0
    break-if errors < 0
    return 0
  }
  return __Error-bad-descriptor
}

# Brings the system's view of a file up to date, and returns its descriptor. For a null file that is `usual`.
fn __hand-over file: (addr buffered-file), usual: int -> _: int {
  var shared: (addr buffered-file) <- copy file
  {
    break-if shared != 0
    shared <- __file-on usual
    break-if shared != 0
    return usual
  }
  var descriptor: int <- __descriptor shared
  {
    break-if descriptor < 0
    __settle shared
    __give-back shared
  }
  return descriptor
}

# The address of a list of zero-terminated strings as execve takes it, all in one allocation.
# It is 0 if the stream is null or a string holds a zero byte.
fn __kernel-strings list: (addr stream (handle array byte)) -> _: int {
  {
    break-if list != 0
    return 0
  }
  var bytes: (addr stream byte) <- copy list
  var first: int, end: int <- __unread-range bytes
  # A handle's size has room for a pointer and a terminating zero.
  var capacity: int <- __unread-size bytes
  capacity <- add 4
  var next: int <- copy first
  {
    break-if next = end
    var entry: (addr handle array byte) <- copy next
    var start: int, size: int <- __string-bytes *entry
    var before-zero: int <- __count-until start, size, 0
    {
      break-if before-zero = size
      return 0
    }
    capacity <- add size
    next <- add __Handle-size
    loop
  }
  var storage: (handle stream byte)
  populate-stream &storage, capacity
  var block: (addr stream byte) <- lookup storage
  var table: int <- __stream-data block
  var to: int <- __unread-size bytes
  to <- shift-right 1
  to <- add table
  to <- add 4
  next <- copy first
  {
    break-if next = end
    var entry: (addr handle array byte) <- copy next
    var start: int, size: int <- __string-bytes *entry
    write-int block, to
    __copy-bytes start, to, size
    to <- add size
    to <- increment
    next <- add __Handle-size
    loop
  }
  return table
}

# Runs in the new process, and never returns.
fn __become arguments: int, standard: (addr __standard-descriptors), complaints: int {
  __handle-signal __Signal-file-too-large, __Default-action
  # Copies come first, since one standard descriptor may be wanted in the place of another.
  var input: int <- __copy-descriptor standard.input
  var output: int <- __copy-descriptor standard.output
  var errors: int <- __copy-descriptor standard.errors
  __system-call __Sys-dup2, input, __Stdin, 0
  __system-call __Sys-dup2, output, __Stdout, 0
  __system-call __Sys-dup2, errors, __Stderr, 0
  var failure: int
  var status: int <- __execute arguments
  copy-to failure, status
  var failure-address: (addr int) <- copy &failure
  var from: int <- copy failure-address
  __write-fully complaints, from, 4
  __halt
}

# Returns only if the program cannot be run, with the reason.
fn __execute arguments: int -> _: int {
  var variables-handle: (addr handle stream (handle array byte)) <- __environment
  var environment: int <- __kernel-strings *variables-handle
  var name: (addr int) <- copy arguments
  var size: int <- __kernel-string-size *name
  {
    break-if size = 0
    var before-slash: int <- __count-until *name, size, '/'
    break-if before-slash != size
    var status: int <- __execute-in-path arguments, environment
    return status
  }
  var status: int <- __system-call __Sys-execve, *name, arguments, environment
  return status
}

# Tries each folder in turn, as execvp does. An empty name among them is the current folder.
fn __execute-in-path arguments: int, environment: int -> _: int {
  var storage: (handle array byte)
  copy-array-object __Default-path, &storage
  get-environment "PATH", &storage
  var folders: (addr array byte) <- lookup storage
  var name: (addr int) <- copy arguments
  var name-size: int <- __kernel-string-size *name
  name-size <- increment
  var size: int <- length folders
  var capacity: int <- copy size
  capacity <- add name-size
  capacity <- increment
  var path-storage: (handle stream byte)
  populate-stream &path-storage, capacity
  var path: (addr stream byte) <- lookup path-storage
  var failure: int <- copy Error-not-found
  var start: int <- copy 0
  {
    break-if start > size
    var end: int <- find-byte folders, start, size, ':'
    truncate-stream path, 0
    {
      break-if start = end
      write-range path, folders, start, end
      write path, "/"
    }
    __write-bytes path, *name, name-size
    start <- copy end
    start <- increment
    var text: int <- __stream-data path
    var status: int <- __system-call __Sys-execve, text, arguments, environment
    loop-if status = Error-not-found
    loop-if status = Error-not-a-folder
    failure <- copy status
    loop-if status = Error-permission-denied
  }
  return failure
}
