# Clocks, and waiting.

# A moment or a duration, as the kernel has it.
type timespec {
  tv_sec: int
  tv_nsec: int
}

# Waits. `nanoseconds` must be under a second.
fn sleep seconds: int, nanoseconds: int {
  var duration: timespec
  copy-to duration.tv_sec, seconds
  copy-to duration.tv_nsec, nanoseconds
  var duration-address: (addr timespec) <- address duration
  var request: int <- copy duration-address
  __system-call __Sys-nanosleep, request, request, 0
}

fn __clock -> _: int, _: int {
  var now: timespec
  var now-address: (addr timespec) <- address now
  var answer: int <- copy now-address
  __system-call __Sys-clock-gettime, 0/wall-clock, answer, 0
  return now.tv_sec, now.tv_nsec
}
