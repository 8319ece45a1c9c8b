# Standard output and standard error.
#
# Most programs need only [`print` and `eprint`](mu.md#printing).
# Each `print-` function takes a screen first. `0/screen` is standard output; any
# other is a fake screen, for tests.
#
# Standard output is buffered. It is flushed before any other input, output or
# sleep, before a raw system call, at exit and on a run-time error; on a terminal,
# also after text that ends a line. A SubX program with its own `Entry` is not buffered.

# Prints `text`; a null string is empty.
fn print-string screen: (addr screen), text: (addr array byte) {
  break-if text = 0
  var size: int <- length text
  var from: int <- copy text
  from <- add 4
  {
    break-if screen != 0
    __put from, size
    return
  }
  __print-on-fake-screen screen, from, size
}

# Prints and consumes the unread part of `in`.
fn print-stream screen: (addr screen), in: (addr stream byte) {
  var size: int <- __unread-size in
  var from: int <- __consume in, size
  __print screen, from, size
}

# Prints `n` in decimal.
fn print-int32-decimal screen: (addr screen), n: int {
  var __digits: __digits
  var from: int, size: int <- __format-decimal n, &__digits
  __print screen, from, size
}

# Writes `text` to standard error.
fn eprint-string text: (addr array byte) {
  var stderr: (addr stream byte) <- copy __Stderr
  write stderr, text
}

# Writes the unread part of `in` to standard error, and consumes it.
fn eprint-stream in: (addr stream byte) {
  var stderr: (addr stream byte) <- copy __Stderr
  write-stream stderr, in
}

# Where `eprint` writes.
fn __put-error from: int, size: int {
  __write-descriptor __Stderr, from, size
}

# Writes `text` to standard error, with `?` for each control character but newline and tab. Use it for
# names and other text from outside, which could otherwise give commands to a terminal.
fn eprint-safely text: (addr array byte) {
  __flush-output
  __divert-output __Stderr
  __put-safely text
  __divert-output __Stdout
}

# Goes through a pointer that `initialize-screen` sets, so that only programs
# that make a fake screen carry the code for one.
sig __print-on-fake-screen screen: (addr screen), from: int, size: int

fn __no-fake-screen {
  __fail "screen not initialized", 0, 0
}

const __Output-buffer-size 0x10000

# Before the buffer's bytes lie the id, the descriptor and the stream's header of a buffered file.
const __Output-header-size 20

fn __start-buffering {
  var runtime: (addr __globals) <- __runtime
  var start: int <- copy __Output-buffer-size
  start <- add __Output-header-size
  start <- __map-memory start
  start <- add __Output-header-size
  var status: int <- __raw-system-call __Sys-ioctl, __Stdout, __Get-terminal-settings, start, 0, 0
  start <- subtract __Stream-header-size
  copy-to runtime.output, start
  var buffer: (addr __stream) <- copy start
  copy-to buffer.capacity, __Output-buffer-size
  break-if status < 0
  copy-to runtime.terminal?, 1/true
}

fn __print screen: (addr screen), from: int, size: int {
  {
    break-if screen != 0
    __put from, size
    return
  }
  __print-on-fake-screen screen, from, size
}

fn __flush-output {
  var status: int <- __try-to-flush-output
  break-if status = 0
  var runtime: (addr __globals) <- __runtime
  __fail-to-write runtime.descriptor, status
}

fn __try-to-flush-output -> _: int {
  var runtime: (addr __globals) <- __runtime
  var buffer: (addr __stream) <- copy runtime.output
  var from: int <- copy buffer
  from <- add __Stream-header-size
  var size: int <- copy buffer.write
  copy-to buffer.write, 0
  var status: int <- __write-fully runtime.descriptor, from, size
  return status
}

# Sends what is printed from now on to `descriptor`.
fn __divert-output descriptor: int {
  # A failure here must not hide the error that is about to be reported.
  __try-to-flush-output
  var runtime: (addr __globals) <- __runtime
  copy-to runtime.descriptor, descriptor
}

fn __write-descriptor descriptor: int, from: int, size: int {
  {
    break-if descriptor != __Stdout
    __put from, size
    return
  }
  __flush-output
  __write-or-fail descriptor, from, size
}

fn __write-or-fail descriptor: int, from: int, size: int {
  var status: int <- __write-fully descriptor, from, size
  break-if status = 0
  __fail-to-write descriptor, status
}

fn __fail-to-write descriptor: int, status: int {
  var words: (addr array byte) <- __write-error-words status
  var text: int <- copy words
  {
    break-if words = 0
    __fail "cannot write to descriptor %d: %s", descriptor, text
  }
  __fail "cannot write to descriptor %d: status %d", descriptor, status
}

# Returns 0, or a negative error number.
fn __write-fully descriptor: int, from: int, size: int -> _: int {
  {
    break-if size <= 0
    var written: int <- __transfer __Sys-write, descriptor, from, size, __Can-write
    {
      break-if written >= 0
      return written
    }
    add-to from, written
    subtract-from size, written
    loop
  }
  return 0
}

# Reads or writes once. If the descriptor does not block, this waits for `event` in its place.
fn __transfer number: int, descriptor: int, start: int, size: int, event: int -> _: int {
  var count: int <- copy 0
  {
    count <- __raw-system-call number, descriptor, start, size, 0, 0
    loop-if count = __Error-interrupted
    break-if count != Error-would-block
    __poll-one descriptor, event, -1/for-ever
    loop
  }
  return count
}

# Returns 1 if the event came in time, and otherwise 0 or a negative error number.
fn __poll-one descriptor: int, event: int, milliseconds: int -> _: int {
  var request: __poll-request
  copy-to request.descriptor, descriptor
  copy-to request.events, event
  var request-address: (addr __poll-request) <- copy &request
  var start: int <- copy request-address
  var ready: int <- __raw-system-call __Sys-poll, start, 1, milliseconds, 0, 0
  return ready
}

# Writes to a stream or to a descriptor. 0 is a null stream, not standard input.
fn __send out: (addr stream byte), from: int, size: int {
  var descriptor: int <- copy out
  {
    break-if descriptor <= 0
    break-if descriptor >= __Descriptor-limit
    __write-descriptor descriptor, from, size
    return
  }
  __write-bytes out, from, size
}

fn __put from: int, size: int {
  break-if size <= 0
  var runtime: (addr __globals) <- __runtime
  var buffer: (addr __stream) <- copy runtime.output
  var room: int <- copy buffer.capacity
  room <- subtract buffer.write
  {
    break-if size <= room
    __flush-output
    break-if size <= buffer.capacity
    __write-or-fail runtime.descriptor, from, size
    return
  }
  var to: int <- copy buffer
  to <- add __Stream-header-size
  to <- add buffer.write
  __copy-bytes from, to, size
  add-to buffer.write, size
  break-unless runtime.terminal?
  to <- add size
  to <- decrement
  var last: (addr byte) <- copy to
  var letter: byte <- copy-byte *last
  break-if letter != '\n'
  __flush-output
}
