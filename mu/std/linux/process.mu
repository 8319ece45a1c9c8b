# Starting and ending a program.

# Ends the program with `status`, as a return from `main` does. First it flushes standard output
# and every open file, and gives the terminal back as it was found.
fn exit status: int {
  __finish
  __raw-system-call __Sys-exit, status, 0, 0, 0, 0
}

# Returns the kernel's result: a negative error number on failure.
sig __raw-system-call number: int, first: int, second: int, third: int, fourth: int, fifth: int -> _: int

# The address of the routine that the kernel enters on a fault.
sig __fault-handler -> _: int

# These two go through pointers, so that only a program that opens a file, or changes the terminal,
# carries the code. With `report?`, lost data that the program has not heard of is a run-time error.
sig __flush-files report?: boolean
sig __restore-terminal

# Makes a system call once all that was printed before it is out.
fn __system-call number: int, first: int, second: int, third: int -> _: int {
  __flush-output
  var result: int <- copy 0
  {
    result <- __raw-system-call number, first, second, third, 0, 0
    loop-if result = __Error-interrupted
  }
  return result
}

fn __finish {
  __flush-files 1/report
  __flush-output
  __restore-terminal
}

# Makes what is printed from now on part of the report of a run-time error.
fn __start-report {
  __try-to-flush-output
  __flush-files 0/quietly
  __divert-output __Stderr
  __restore-terminal
}

# Ends the program at once, with status 1.
fn __halt {
  __raw-system-call __Sys-exit, 1, 0, 0, 0, 0
}

const __Signal-stack-size 0x10000

# Turns faults into run-time errors. The handler has its own stack, since the
# fault may be that the program's has run out.
fn __start-runtime {
  var stack: __signal-stack
  var start: int <- __map-memory __Signal-stack-size
  copy-to stack.start, start
  copy-to stack.size, __Signal-stack-size
  var stack-address: (addr __signal-stack) <- copy &stack
  var request: int <- copy stack-address
  __raw-system-call __Sys-sigaltstack, request, 0, 0, 0, 0
  __catch-faults
}

fn __catch-faults {
  var handler: int <- __fault-handler
  __handle-signal __Signal-bad-address, handler
  __handle-signal __Signal-arithmetic, handler
}

# Returns the handler that the signal had.
fn __handle-signal signal: int, handler: int -> _: int {
  var action: __signal-action
  copy-to action.handler, handler
  copy-to action.flags, 0x48000004/SA_NODEFER-SA_ONSTACK-SA_SIGINFO
  var action-address: (addr __signal-action) <- copy &action
  var request: int <- copy action-address
  # qemu writes the old action before it reads the new one, so they cannot share their memory.
  var old: __signal-action
  action-address <- copy &old
  var answer: int <- copy action-address
  __raw-system-call __Sys-rt-sigaction, signal, request, answer, 8/mask-size, 0
  return old.handler
}

# Lets a signal do what it does to a program with no handler.
fn __raise signal: int {
  __restore-terminal
  __handle-signal signal, __Default-action
  var process: int <- __raw-system-call __Sys-getpid, 0, 0, 0, 0, 0
  __raw-system-call __Sys-kill, process, signal, 0, 0, 0
}

# `origin` is the kernel's si_code, and `target` the address that faulted.
fn __report-fault signal: int, origin: int, target: int, code: int, stack: int, frame: int {
  {
    # Another process sent the signal.
    break-if origin > 0
    __raise signal
  }
  var message: (addr array byte) <- copy "division by zero or overflow"
  {
    break-if signal = __Signal-arithmetic
    message <- copy "invalid address"
    break-if origin = 0x80/SI_KERNEL-gives-no-address
    {
      break-if origin != 2/SEGV_ACCERR
      break-if target = code
      message <- copy "write to a table or to code"
    }
    var distance: int <- copy target
    distance <- subtract stack
    distance <- add 0x10000
    {
      break-if distance u>= 0x100000
      message <- copy "stack overflow"
    }
    break-if target u>= __Descriptor-limit
    message <- copy "null address"
  }
  __report message, 0, 0, code, stack, frame
}

# Turns the count and the C strings that the kernel left at `stack` into the array of strings
# that `main` takes. They are not on the heap, which a program may never need.
fn __arguments stack: (addr int) -> _: int {
  var arguments: int <- copy stack
  # The count becomes the array's size in bytes.
  shift-left *stack, 2
  var room: int <- copy *stack
  var next: int <- copy arguments
  {
    next <- add 4
    var argument: (addr int) <- copy next
    break-if *argument = 0
    var size: int <- __kernel-string-size *argument
    room <- add size
    loop
  }
  var runtime: (addr __globals) <- __runtime
  copy-to runtime.environment, next
  add-to runtime.environment, 4
  var text: int <- __map-memory room
  {
    next <- subtract 4
    break-if next = arguments
    var argument: (addr int) <- copy next
    var from: int <- copy *argument
    var size: int <- __kernel-string-size from
    copy-to *argument, text
    var size-field: (addr int) <- copy text
    copy-to *size-field, size
    text <- add 4
    __copy-bytes from, text, size
    text <- add size
    loop
  }
  return arguments
}

fn __map-memory size: int -> _: int {
  var start: int <- __try-to-map size
  {
    break-if start != 0
    __fail "out of memory: the system refused %d more bytes", size, 0
  }
  return start
}

# Returns 0 if the system refuses.
fn __try-to-map size: int -> _: int {
  {
    var start: int <- __raw-system-call __Sys-mmap2, 0, size, 3/read-write, 0x22/private-anonymous, -1/no-file
    break-if start u> -4096
    {
      break-if start u< __Descriptor-limit
      return start
    }
    # Memory this low stays mapped, so that it is not offered again, and closed.
    __raw-system-call __Sys-mprotect, start, size, 0/no-access, 0, 0
    loop
  }
  return 0
}
