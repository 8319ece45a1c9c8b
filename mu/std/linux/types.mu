# The runtime's globals, and the numbers and records of Linux on i386.

type __globals {
  # The stream that holds printed text back. With a capacity of 0 it holds nothing.
  output: int
  # Where that text goes.
  descriptor: int
  terminal?: boolean
  # The stream of what was read ahead from standard input, or 0.
  input: int
  # The kernel's list of the environment's strings, or 0.
  environment: int
}

sig __runtime -> _: (addr __globals)

# The kernel's arguments to sigaltstack, rt_sigaction and poll.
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

type __poll-request {
  descriptor: int
  # The events to wait for, and in the upper half those that happened.
  events: int
}

const __Stdin 0
const __Stdout 1
const __Stderr 2

# Where a stream may also be a descriptor, numbers below this are descriptors. No memory lies
# below it, so neither a stream nor a field of a null record can.
const __Descriptor-limit 0x08000000
const __Sys-exit 1
const __Sys-fork 2
const __Sys-read 3
const __Sys-write 4
const __Sys-open 5
const __Sys-close 6
const __Sys-waitpid 7
const __Sys-unlink 10
const __Sys-execve 11
const __Sys-chdir 12
const __Sys-getpid 20
const __Sys-kill 37
const __Sys-rename 38
const __Sys-mkdir 39
const __Sys-rmdir 40
const __Sys-ioctl 54
const __Sys-dup2 63
const __Sys-readlink 85
const __Sys-munmap 91
const __Sys-fchmod 94
const __Sys-fsync 118
const __Sys-mprotect 125
const __Sys-llseek 140
const __Sys-nanosleep 162
const __Sys-poll 168
const __Sys-rt-sigaction 174
const __Sys-rt-sigprocmask 175
const __Sys-getcwd 183
const __Sys-sigaltstack 186
const __Sys-mmap2 192
const __Sys-stat64 195
const __Sys-lstat64 196
const __Sys-fstat64 197
const __Sys-fchown32 207
const __Sys-mincore 218
const __Sys-madvise 219
const __Sys-getdents64 220
const __Sys-fcntl64 221
const __Sys-pipe2 331
const __Sys-socket 359
const __Sys-bind 361
const __Sys-connect 362
const __Sys-listen 363
const __Sys-accept4 364
const __Sys-setsockopt 366
const __Sys-getsockname 367
const __Sys-sendto 369
const __Sys-recvfrom 371
const __Sys-shutdown 373
const __Sys-statx 383
const __Sys-clock-gettime64 403
const __Get-terminal-settings 0x5401

# Flags for open. Each allows files over 2 GiB, and keeps the file from programs that this one runs.
const __Open-to-read 0x88000
const __Open-to-replace 0x88241
const __Open-to-append 0x88441
const __Open-to-update 0x88042
const __Open-new 0x880c1
const __Close-on-exec 0x80000
const __Can-read 1
const __Can-write 4
const __Signal-hang-up 1
const __Signal-interrupt 2
const __Signal-quit 3
const __Signal-arithmetic 8
const __Signal-bad-address 11
const __Signal-broken-pipe 13
const __Signal-terminate 15
const __Signal-suspend 20
const __Signal-file-too-large 25

# In place of a signal's handler.
const __Default-action 0
const __Ignore 1

type __two-words {
  low: int
  high: int
}

# The kernel's struct stat64.
type __stat {
  device: __two-words
  unused: __two-words
  mode: int
  links: int
  owner: int
  group: int
  special-device: __two-words
  padding: int
  size: __two-words
  block-size: int
  blocks: __two-words
  accessed: __two-words
  modified: __two-words
  changed: __two-words
  inode: __two-words
}

# The bits of a mode.
const __Kind-bits 0xf000
const __Regular 0x8000
const __Permission-bits 0x1ff

const __Longest-path 4096
