# The numbers and records of Linux on i386.

# Where printed text goes. With a capacity of 0 nothing is held back.
type __output {
  descriptor: int
  buffer: int
  used: int
  capacity: int
  terminal?: boolean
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
const __Sys-nanosleep 162
const __Sys-clock-gettime 265
