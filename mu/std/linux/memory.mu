# What the collector needs of Linux: pages, and the end of the stack.

const __System-page-size 0x1000
const __Last-system-page 0xfffff000
const __Huge-page-size 0x200000

# Zeroed memory that starts at a multiple of `__Page-size`, or 0 if the system refuses.
fn __take-memory size: int -> _: int {
  var alignment: int <- copy __Page-size
  {
    var rounded: int <- __round-up size, __Huge-page-size
    break-if rounded != size
    alignment <- copy __Huge-page-size
  }
  var slack: int <- copy alignment
  slack <- subtract __System-page-size
  var padded: int <- copy size
  padded <- add slack
  var mapping: int <- __try-to-map padded
  {
    break-if mapping != 0
    return 0
  }
  var start: int <- __round-up mapping, alignment
  var before: int <- copy start
  before <- subtract mapping
  __give-back-memory mapping, before
  var end: int <- copy start
  end <- add size
  slack <- subtract before
  __give-back-memory end, slack
  {
    # Page faults cost a large program more than its allocating does.
    break-if alignment != __Huge-page-size
    __raw-system-call __Sys-madvise, start, size, 14/use-huge-pages, 0, 0
  }
  return start
}

# The system refuses when the program would have too many mappings.
fn __give-back-memory start: int, size: int -> _: boolean {
  {
    break-if size = 0
    var status: int <- __raw-system-call __Sys-munmap, start, size, 0, 0, 0
    break-if status = 0
    return 0/false
  }
  return 1/true
}

# Where the program's stack ends, or 0 if `stack` is on another, such as that of a signal handler.
# The kernel left the environment above all frames. A program with its own `Entry` has not told where that is,
# and its stack is taken to end where the mapped memory does.
fn __stack-end stack: int -> _: int {
  var runtime: (addr __globals) <- __runtime
  {
    break-if runtime.environment = 0
    var mapped-end: int <- __end-of-mapped stack, runtime.environment
    {
      break-if mapped-end u< runtime.environment
      break-if stack u> runtime.environment
      return runtime.environment
    }
    return 0
  }
  var end: int <- __end-of-mapped stack, __Last-system-page
  {
    break-if end u> stack
    return 0
  }
  return end
}

# The first page from that of `address` on that is unmapped, is the collector's, or is not below `limit`.
fn __end-of-mapped address: int, limit: int -> _: int {
  var collector: (addr int) <- __collector-word
  var residence: int
  var residence-address: (addr int) <- copy &residence
  var answer: int <- copy residence-address
  var page: int <- copy address
  page <- and __Last-system-page
  {
    break-if page u>= limit
    break-if page = *collector
    var span: (addr __span) <- __span-at page
    break-if span != 0
    var status: int <- __raw-system-call __Sys-mincore, page, 1, answer, 0, 0
    break-if status != 0
    page <- add __System-page-size
    loop
  }
  return page
}
