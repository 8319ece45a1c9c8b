# Clocks, and waiting.

# A time of day: the seconds since the start of 1970 in UTC, and the nanoseconds within that second.
type moment {
  seconds: long-int
  nanoseconds: int
}

# Sets `out` to the present.
fn read-clock out: (addr moment) {
  __read-clock 0/time-of-day, out
}

# The milliseconds on a clock that nobody can set. It wraps around, so only the difference of two readings
# means anything, up to 24 days.
fn milliseconds -> _: int {
  var moment: moment
  __read-clock 1/monotonic, &moment
  var count: int <- copy moment.nanoseconds
  count <- divide 1000000
  var whole: int <- copy moment.seconds.low
  whole <- multiply 1000
  count <- add whole
  return count
}

# Waits. `nanoseconds` must be under a second.
fn sleep seconds: int, nanoseconds: int {
  var duration: __two-words
  copy-to duration.low, seconds
  copy-to duration.high, nanoseconds
  var duration-address: (addr __two-words) <- copy &duration
  var request: int <- copy duration-address
  __system-call __Sys-nanosleep, request, request, 0
}

# The kernel's struct __kernel_timespec.
type __time {
  moment: moment
  padding: int
}

fn __read-clock clock: int, out: (addr moment) {
  var time: __time
  var now: (addr moment) <- copy &time.moment
  var answer: int <- copy now
  var status: int <- __raw-system-call __Sys-clock-gettime64, clock, answer, 0, 0, 0
  {
    break-if status = 0
    __fail "cannot read the clock: status %d", status, 0
  }
  copy-object now, out
}
