# The layouts behind Mu's built-in types, and the runtime's own records.
#
# Library code, and only library code, may `copy` any word into an addr. That is
# how it looks inside a stream or a handle, and why it needs so little SubX.
# A raw address is an int.
#
# Without -O every call costs a frame. So the routines that programs call for each byte
# or word spell out what a helper such as `__data` would do, and call one only when
# they leave their common case.

# The header of a stream. All three count bytes, and 0 <= read <= write <= capacity.
type __stream {
  write: int
  read: int
  capacity: int
}

const __Stream-header-size 12

# `payload` is the address of a copy of `id`, which the object follows.
type __handle {
  id: int
  payload: int
}

# What an allocation-descriptor holds.
type __pool {
  next: int
  limit: int
}

# Where printed text goes. With a capacity of 0 nothing is held back.
type __output {
  descriptor: int
  buffer: int
  used: int
  capacity: int
  terminal?: boolean
}

# Room for an int as text.
type __digits {
  first: int
  second: int
  third: int
}

const __Digits-size 12

# The parts of the line table, as docs/marks.md describes them.
type __row {
  address: int
  line: int
  place: int
}

const __Row-size 12

type __place {
  file: int
  function: int
  site: int
  return-offset: int
  ebp-offset: int
}

type __site {
  line: int
  caller: int
}

# The kernel's arguments to sigaltstack and rt_sigaction.
type __signal-stack {
  start: int
  flags: int
  size: int
}

type __signal-action {
  handler: int
  flags: int
  restorer: int
  mask-low: int
  mask-high: int
}

const __Stdin 0
const __Stdout 1
const __Stderr 2

# Where a stream may also be a descriptor, numbers below this are descriptors.
const __Descriptor-limit 0x08000000

# No object is larger, so a size stays positive when headers are added to it.
const __Largest-object 0x7fff0000

const __Sys-exit 1
const __Sys-read 3
const __Sys-write 4
const __Sys-open 5
const __Sys-close 6
const __Sys-unlink 10
const __Sys-lseek 19
const __Sys-getpid 20
const __Sys-rename 38
const __Sys-ioctl 54
const __Sys-rt-sigaction 174
const __Sys-sigaltstack 186
const __Sys-mmap2 192
const __Sys-lstat64 196
const __Sys-madvise 219

const __Interrupted -4
const __Get-terminal-settings 0x5401

# Flags for open. Each allows files over 2 GiB.
const __Open-to-read 0x8000
const __Open-to-replace 0x8241
const __Open-to-append 0x8441
const __Open-new 0x80c1
