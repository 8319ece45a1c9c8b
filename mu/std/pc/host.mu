# Printing, and the serial port.
#
# `print` writes on the screen at its cursor, and scrolls it. It also writes to the serial port, as `eprint` does,
# and `mu run` shows that on its standard output and standard error.

# Stops the processor, as a return from `main` does. The picture stays. Any status but 0 makes `mu run` exit with 1.
fn exit status: int {
  {
    break-if status = 0
    __halt
  }
  __signal __Ended
  __stop-processor
}

sig __stop-processor
sig __disable-interrupts

const __Serial-data 0x3f8
const __Serial-interrupts 0x3f9
const __Serial-format 0x3fb
const __Serial-status 0x3fd
const __Has-received 1
const __Can-send 0x20

# This byte starts a signal to `mu run` and `mu test`, unless it comes twice. `__Stdout` and `__Stderr` are signals too.
const __Escape 0x10
const __Waiting 3
const __Ended 4
const __Failed 5
const __Test-passed 6
const __Test-failed 7

const __Print-color 7
const __Report-color 15
const __Report-background 12

# 115,200 bits a second, eight to a byte, with no parity.
fn __start-serial-port {
  __write-port __Serial-format, 0x80/the-divisor-comes-next
  __write-port __Serial-data, 1
  __write-port __Serial-interrupts, 0
  __write-port __Serial-format, 3/eight-bits
  __write-port __Serial-interrupts, 0
  var machine: (addr __machine) <- __machine
  copy-to machine.output, __Stdout
}

# A port that is not there reads as all ones, so this never waits for one.
fn __send-byte value: int {
  var status: int <- __read-port __Serial-status
  status <- and __Can-send
  loop-if status = 0
  __write-port __Serial-data, value
}

fn __signal signal: int {
  __send-byte __Escape
  __send-byte signal
}

fn __host-has-sent? -> _: boolean {
  var status: int <- __read-port __Serial-status
  status <- and __Has-received
  {
    break-if status = 0
    return 1/true
  }
  return 0/false
}

fn __divert-output descriptor: int {
  var machine: (addr __machine) <- __machine
  break-if machine.output = descriptor
  copy-to machine.output, descriptor
  __signal descriptor
}

fn __put from: int, size: int {
  break-if size <= 0
  var machine: (addr __machine) <- __machine
  var value: int <- __byte-at from
  __send-byte value
  {
    break-if value != __Escape
    __send-byte __Escape
  }
  {
    var shown?: boolean <- copy machine.reporting?
    {
      break-if machine.output != __Stdout
      shown? <- copy 1/true
    }
    break-unless shown?
    __show-byte-of-text value
  }
  increment from
  decrement size
  loop
}

fn __put-error from: int, size: int {
  __divert-output __Stderr
  __put from, size
  __divert-output __Stdout
}

# Writes to a stream, or to a descriptor as SubX may ask. 0 is a null stream.
fn __send out: (addr stream byte), from: int, size: int {
  var descriptor: int <- copy out
  {
    break-if descriptor = 0
    break-if descriptor u> __Stderr
    __divert-output descriptor
    __put from, size
    __divert-output __Stdout
    return
  }
  __write-bytes out, from, size
}

# A character may come in pieces.
fn __show-byte-of-text value: int {
  var machine: (addr __machine) <- __machine
  {
    break-if machine.missing-bytes = 0
    decrement machine.missing-bytes
    and-with value, 0x3f
    shift-left machine.letter, 6
    or-with machine.letter, value
    {
      break-if machine.missing-bytes > 0
      __show-letter machine.letter
    }
    return
  }
  var bits: int, missing: int <- __split-lead-byte value
  copy-to machine.letter, bits
  copy-to machine.missing-bytes, missing
  break-if missing > 0
  __show-letter bits
}

fn __show-letter letter: int {
  var machine: (addr __machine) <- __machine
  {
    break-if letter != '\n'
    copy-to machine.cursor-x, 0
    increment machine.cursor-y
    return
  }
  {
    break-if machine.cursor-x u< __Screen-columns
    __show-letter '\n'
  }
  {
    break-if machine.cursor-y u< __Screen-rows
    __scroll-screen
    copy-to machine.cursor-y, __Screen-rows
    decrement machine.cursor-y
  }
  var color: int <- copy __Print-color
  var background: int <- copy 0
  {
    break-unless machine.reporting?
    color <- copy __Report-color
    background <- copy __Report-background
  }
  var cells: int <- __paint-glyph &machine.screen, letter, machine.cursor-x, machine.cursor-y, color, background
  add-to machine.cursor-x, cells
}

fn __scroll-screen {
  var machine: (addr __machine) <- __machine
  var row-size: int <- copy machine.screen.pitch
  row-size <- multiply __Cell-height
  var size: int <- copy __Screen-rows
  size <- decrement
  size <- multiply row-size
  var start: int <- copy machine.screen.start
  var second-row: int <- copy start
  second-row <- add row-size
  __copy-bytes second-row, start, size
  start <- add size
  __zero-out start, row-size
}

# Nothing is held back.
fn __flush-output {
}

fn __finish {
}

fn __start-report {
  __disable-interrupts
  __divert-output __Stderr
  var machine: (addr __machine) <- __machine
  copy-to machine.reporting?, 1/true
  copy-to machine.missing-bytes, 0
  copy-to machine.cursor-x, 0
  copy-to machine.cursor-y, 0
}

fn __halt {
  __signal __Failed
  __stop-processor
}
