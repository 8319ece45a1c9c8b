# Aids to debugging.

# While it is turned on, draws text at the real screen's cursor. The screen starts afresh when that reaches row 40.
fn debug-print text: (addr array byte), color: int, background: int {
  var machine: (addr __machine) <- __machine
  break-unless machine.debugging?
  draw-text-wrapping-right-then-down-from-cursor-over-full-screen 0/screen, text, color, background
  break-if machine.cursor-y < __Last-debug-row
  clear-real-screen
  set-cursor-position-on-real-screen 0, 0
}

# Whether `debug-print` is turned on. At first it is not.
fn debug-print? -> _: boolean {
  var machine: (addr __machine) <- __machine
  return machine.debugging?
}

# Turns `debug-print` on.
fn turn-on-debug-print {
  var machine: (addr __machine) <- __machine
  copy-to machine.debugging?, 1/true
}

# Turns it off.
fn turn-off-debug-print {
  var machine: (addr __machine) <- __machine
  copy-to machine.debugging?, 0/false
}

# Adds one to a global counter.
fn count-event {
  var machine: (addr __machine) <- __machine
  increment machine.events
}

# Reads that counter.
fn count-of-events -> _: int {
  var machine: (addr __machine) <- __machine
  return machine.events
}

# Where the heap would end if all that it has taken lay together.
fn heap-bound -> _: int {
  var heap: (addr __collector) <- __start-collector
  var machine: (addr __machine) <- __machine
  var bound: int <- copy machine.heap-start
  bound <- add heap.mapped
  return bound
}

# Does nothing: a stack overflow is a run-time error wherever it happens.
fn check-stack {
}

# Draws the stack pointer at the top right of the real screen. The cursor stays.
fn show-stack-state {
  var x: int, y: int <- cursor-position 0/screen
  var stack: int <- __stack-pointer
  draw-int32-hex-wrapping-right-then-down-over-full-screen 0/screen, stack, 112, 0, __Report-color, __Report-background
  set-cursor-position 0/screen, x, y
}

# Prints the calls that led here, as a run-time error does, and goes on.
fn dump-call-stack {
  __print-callers
}

sig __stack-pointer -> _: int

const __Last-debug-row 40
