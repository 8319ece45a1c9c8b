# Standard output and standard error.
#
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
  __print screen, from, size
}

# Prints and consumes the unread part of `in`.
fn print-stream screen: (addr screen), in: (addr stream byte) {
  var size: int <- __unread-size in
  var from: int <- __consume in, size
  __print screen, from, size
}

# Prints `n` in decimal.
fn print-int32-decimal screen: (addr screen), n: int {
  var storage: __digits
  var digits: (addr __digits) <- address storage
  var from: int, size: int <- __format-decimal n, digits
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

sig __output-state -> _: (addr __output)

# Goes through a pointer that `initialize-screen` sets, so that only programs
# that make a fake screen carry the code for one.
sig __print-on-fake-screen screen: (addr screen), from: int, size: int

fn __no-fake-screen {
  __fail "screen not initialized", 0, 0
}

const __Output-buffer-size 0x10000

fn __start-buffering {
  var output: (addr __output) <- __output-state
  var buffer: int <- __map-memory __Output-buffer-size
  copy-to output.buffer, buffer
  copy-to output.capacity, __Output-buffer-size
  var status: int <- __raw-system-call __Sys-ioctl, __Stdout, __Get-terminal-settings, buffer, 0
  break-if status < 0
  copy-to output.terminal?, 1/true
}

fn __print screen: (addr screen), from: int, size: int {
  {
    break-if screen = 0
    __print-on-fake-screen screen, from, size
    return
  }
  break-if size <= 0
  var output: (addr __output) <- __output-state
  var room: int <- copy output.capacity
  room <- subtract output.used
  {
    break-if size <= room
    __flush-output
    break-if size <= output.capacity
    __write-or-fail output.descriptor, from, size
    return
  }
  var to: int <- copy output.buffer
  to <- add output.used
  __copy-bytes from, to, size
  add-to output.used, size
  break-if output.terminal? = 0/false
  to <- add size
  to <- decrement
  var last: (addr byte) <- copy to
  var letter: byte <- copy-byte *last
  break-if letter != '\n'
  __flush-output
}

fn __flush-output {
  var output: (addr __output) <- __output-state
  var size: int <- copy output.used
  copy-to output.used, 0
  __write-or-fail output.descriptor, output.buffer, size
}

# Sends what is printed from now on to `descriptor`.
fn __divert-output descriptor: int {
  var output: (addr __output) <- __output-state
  # A failure here must not hide the error that is about to be reported.
  __write-fully output.descriptor, output.buffer, output.used
  copy-to output.used, 0
  copy-to output.descriptor, descriptor
}

fn __write-descriptor descriptor: int, from: int, size: int {
  {
    break-if descriptor != __Stdout
    __print 0/screen, from, size
    return
  }
  __flush-output
  __write-or-fail descriptor, from, size
}

fn __write-or-fail descriptor: int, from: int, size: int {
  var status: int <- __write-fully descriptor, from, size
  break-if status = 0
  status <- negate
  __fail "cannot write to descriptor %d: system error %d", descriptor, status
}

# Returns 0, or a negative error number.
fn __write-fully descriptor: int, from: int, size: int -> _: int {
  {
    break-if size <= 0
    var written: int <- __raw-system-call __Sys-write, descriptor, from, size, 0
    loop-if written = __Interrupted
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
  __print 0/screen, from, size
}
