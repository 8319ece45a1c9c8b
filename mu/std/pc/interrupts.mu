# Interrupts and faults, and the timer.

# How many times the timer has ticked since the machine started. It ticks 18.2 times a second.
fn timer-counter -> _: int {
  var machine: (addr __machine) <- __machine
  return machine.ticks
}

# The processor's vectors. The devices' are moved up to follow them: the BIOS lets the two overlap.
const __Divide-fault 0
const __Protection-fault 13
const __Page-fault 14
const __First-device 32
const __Vector-count 48

const __Code-selector 8
const __Fault-task-selector 0x20
const __Interrupt-gate 0x8e00
const __Task-gate 0x8500

# The two interrupt controllers. The port after each takes its settings.
const __First-controller 0x20
const __Second-controller 0xa0
const __Read-in-service 0x0b
const __End-of-interrupt 0x20
const __Timer-line 1

fn __set-gates other-fault: int, divide-fault: int, protection-fault: int, interrupt: int {
  var vector: int <- copy 0
  {
    var handler: int <- copy other-fault
    {
      break-if vector < __First-device
      handler <- copy interrupt
    }
    __set-gate vector, __Code-selector, handler, __Interrupt-gate
    vector <- increment
    loop-if vector < __Vector-count
  }
  __set-gate __Divide-fault, __Code-selector, divide-fault, __Interrupt-gate
  __set-gate __Protection-fault, __Code-selector, protection-fault, __Interrupt-gate
  __set-gate __Page-fault, __Fault-task-selector, 0, __Task-gate
}

type __gate {
  selector-and-low-half: int
  high-half-and-kind: int
}

fn __set-gate vector: int, selector: int, handler: int, kind: int {
  shift-left vector, 3
  add-to vector, __Gates
  var gate: (addr __gate) <- copy vector
  copy-to gate.high-half-and-kind, handler
  and-with gate.high-half-and-kind, 0xffff0000
  or-with gate.high-half-and-kind, kind
  and-with handler, 0xffff
  shift-left selector, 16
  copy-to gate.selector-and-low-half, selector
  or-with gate.selector-and-low-half, handler
}

fn __start-devices {
  __start-serial-port
  __start-keyboard-and-mouse
  __start-controller __First-controller, __First-device, 4/the-second-is-on-line-2, 0xf8/timer-keyboard-and-the-second
  __start-controller __Second-controller, 40/eight-vectors-on, 2/its-line, 0xef/mouse
}

# A set bit in `mask` turns a line off.
fn __start-controller port: int, first-vector: int, cascade: int, mask: int {
  __write-port port, 0x11/initialize
  increment port
  __write-port port, first-vector
  __write-port port, cascade
  __write-port port, 1/for-x86
  __write-port port, mask
}

# Every device's interrupt comes here, with eip, esp and ebp of what it interrupted. Nothing here may allocate.
fn __serve-devices code: int, stack: int, frame: int {
  var machine: (addr __machine) <- __machine
  __write-port __First-controller, __Read-in-service
  var lines: int <- __read-port __First-controller
  lines <- and __Timer-line
  add-to machine.ticks, lines
  __read-keyboard-and-mouse
  __write-port __Second-controller, __End-of-interrupt
  __write-port __First-controller, __End-of-interrupt
  break-unless machine.in-test?
  var stop?: boolean <- __host-has-sent?
  break-unless stop?
  __report "the test was stopped here", 0, 0, code, stack, frame
}

# `target` is the address that faulted.
fn __report-page-fault target: int, code: int, stack: int, frame: int {
  var message: (addr array byte) <- copy "invalid address"
  var machine: (addr __machine) <- __machine
  {
    break-if target u>= machine.memory-end
    message <- copy "write to a table or to code"
    break-if target u>= __Stack-start
    message <- copy "null address"
    var distance: int <- copy stack
    distance <- subtract target
    distance <- add 0x10000
    break-if distance u>= 0x20000
    message <- copy "stack overflow"
  }
  __report message, 0, 0, code, stack, frame
}

# The gates are set from the start.
fn __catch-faults {
}
