# Starting and ending a program.

# Flushes standard output and ends the program with `status`.
fn exit status: int {
  __system-call __Sys-exit, status, 0, 0
}

# Ends the program as a failed run-time check does: `message` and the chain of
# calls go to standard error, and the status is 1.
fn abort message: (addr array byte) {
  var text: int <- copy message
  __fail "%s", text, 0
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

fn __kernel-string-size start: int -> _: int {
  var end: int <- copy start
  {
    var next: (addr byte) <- copy end
    var letter: byte <- copy-byte *next
    break-if letter = 0
    end <- increment
    loop
  }
  end <- subtract start
  return end
}
