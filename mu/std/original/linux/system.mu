# Time, exit descriptors and raw system calls.
#
# A `syscall_` routine takes its arguments in ebx, ecx and edx, so the caller declares
# variables in those registers. It leaves the kernel's result in eax, a negative
# error number on failure. Nothing checks the arguments. Standard output is flushed first.

# A moment or a duration, as the kernel has it.
type timespec {
  tv_sec: int
  tv_nsec: int
}

# The seconds since 1970, until 2038.
fn time -> _: int {
  var seconds: int, nanoseconds: int <- __clock
  return seconds
}

# The nanoseconds within the current second.
fn ntime -> _: int {
  var seconds: int, nanoseconds: int <- __clock
  return nanoseconds
}

fn __clock -> _: int, _: int {
  var now: timespec
  var now-address: (addr timespec) <- copy &now
  var answer: int <- copy now-address
  __system-call __Sys-clock-gettime, 0/wall-clock, answer, 0
  return now.tv_sec, now.tv_nsec
}

const __Sys-clock-gettime 265

# Exits with `status` if `descriptor` is null or has no target. Otherwise records
# `status` + 1 in it, and returns from the call it was tailored for, restoring only esp.
sig stop descriptor: (addr exit-descriptor), status: int

# Aims `descriptor` at the caller's next call, which pushes `size` bytes of arguments.
sig tailor-exit-descriptor descriptor: (addr exit-descriptor), size: int

# Writes `Error: MESSAGE: xx` and a newline, flushes, and stops with status 1.
fn error-byte descriptor: (addr exit-descriptor), out: (addr buffered-file), message: (addr array byte), n: int {
  write-buffered out, "Error: "
  write-buffered out, message
  write-buffered out, ": "
  write-byte-hex-buffered out, n
  write-buffered out, "\n"
  flush out
  stop descriptor, 1
}

fn __error descriptor: (addr exit-descriptor), out: (addr stream byte), message: (addr array byte) {
  write out, "Error: "
  write out, message
  write out, "\n"
  stop descriptor, 1
}

# Ends the program with the status in ebx.
sig syscall_exit

# Reads up to edx bytes from descriptor ebx to address ecx.
sig syscall_read

# Writes edx bytes at address ecx to descriptor ebx.
sig syscall_write

# Opens the path ebx with flags ecx and mode edx.
sig syscall_open

# Closes descriptor ebx.
sig syscall_close

# Creates the path ebx with mode ecx.
sig syscall_creat

# Deletes the path ebx.
sig syscall_unlink

# Renames the path ebx to ecx.
sig syscall_rename

# Maps memory. ebx is the address of the six arguments.
sig syscall_mmap

# Sends request ecx with argument edx to descriptor ebx.
sig syscall_ioctl

# Waits for the `timespec` at ebx.
sig syscall_nanosleep

# Reads clock ebx into the `timespec` at ecx.
sig syscall_clock_gettime
