# Starting and ending a program.

# Flushes standard output and ends the program with `status`.
fn exit status: int {
  __system-call __Sys-exit, status, 0, 0
}

# Returns the kernel's result: a negative error number on failure.
sig __raw-system-call number: int, first: int, second: int, third: int, fourth: int -> _: int

# The address of the routine that the kernel enters on a fault.
sig __fault-handler -> _: int

# Makes a system call once all that was printed before it is out.
fn __system-call number: int, first: int, second: int, third: int -> _: int {
  __flush-output
  var result: int <- copy 0
  {
    result <- __raw-system-call number, first, second, third, 0
    loop-if result = __Interrupted
  }
  return result
}

const __Signal-stack-size 0x10000

# Turns faults into run-time errors. The handler has its own stack, since the
# fault may be that the program's has run out.
fn __start-runtime {
  var stack: __signal-stack
  var start: int <- __map-memory __Signal-stack-size
  copy-to stack.start, start
  copy-to stack.size, __Signal-stack-size
  var stack-address: (addr __signal-stack) <- address stack
  var request: int <- copy stack-address
  __raw-system-call __Sys-sigaltstack, request, 0, 0, 0
  __catch-faults
}

fn __catch-faults {
  __catch-signal 11/SIGSEGV
  __catch-signal 8/SIGFPE
}

fn __catch-signal signal: int {
  var action: __signal-action
  var handler: int <- __fault-handler
  copy-to action.handler, handler
  copy-to action.flags, 0x48000004/SA_NODEFER-SA_ONSTACK-SA_SIGINFO
  var action-address: (addr __signal-action) <- address action
  var request: int <- copy action-address
  __raw-system-call __Sys-rt-sigaction, signal, request, 0, 8/mask-size
}

# Turns the count and the C strings that the kernel left at `stack` into the
# array of strings that `main` takes.
fn __arguments stack: (addr int) -> _: int {
  var size: int <- copy *stack
  size <- shift-left 2
  var from: int <- copy stack
  from <- add 4
  var arguments: int <- __new-array from, size
  var next: int <- copy arguments
  {
    break-if size = 0
    next <- add 4
    var argument: (addr int) <- copy next
    var text-size: int <- __kernel-string-size *argument
    var text: int <- __new-array *argument, text-size
    copy-to *argument, text
    size <- subtract 4
    loop
  }
  return arguments
}

const __Large-mapping 0x400000

# A null check reads a byte even of an empty record, so a spare word follows.
fn __map-memory size: int -> _: int {
  var padded: int <- copy size
  padded <- add 4
  var start: int <- __raw-system-call __Sys-mmap2, 0, padded, 3/read-write, 0x22/private-anonymous
  {
    compare start, -4096
    break-if-addr<=
    __fail "out of memory: the system refused %d more bytes", size, 0
  }
  {
    # Page faults cost a large program more than its allocating does.
    break-if size < __Large-mapping
    __raw-system-call __Sys-madvise, start, size, 14/use-huge-pages, 0
  }
  return start
}

# Undoes `enable-keyboard-immediate-mode`, through a pointer that it sets.
sig __restore-keyboard

fn __report-fault signal: int, target: int, code: int, stack: int, frame: int {
  var message: (addr array byte) <- copy "division by zero or overflow"
  {
    break-if signal = 8/SIGFPE
    message <- copy "null address"
    compare target, 0x08000000
    break-if-addr<
    message <- copy "stack overflow"
    var distance: int <- copy target
    distance <- subtract stack
    distance <- add 0x10000
    compare distance, 0x100000
    break-if-addr<
    message <- copy "invalid address"
  }
  __report message, 0, 0, code, stack, frame
}

# Makes what is printed from now on part of the report of a run-time error.
fn __start-report {
  __divert-output __Stderr
  __restore-keyboard
}

# Ends the program at once, with status 1.
fn __halt {
  __raw-system-call __Sys-exit, 1, 0, 0, 0
}
