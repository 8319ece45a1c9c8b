# Tests and checks.
#
# Every boot runs the program's `test-*` functions before `main`. A check draws a dot at the real screen's cursor if it
# passes, and its message if it fails. After a failure the messages stay, and `main` is not called.

# Checks that a condition is not false.
fn check condition: boolean, message: (addr array byte) {
  {
    break-unless condition
    copy-to condition, 1/true
  }
  __check-booleans condition, 1/true, message
}

# Checks that all that was written to two streams is the same.
fn check-streams-data-equal actual: (addr stream _T), expected: (addr stream _U), message: (addr array byte) {
  var actual-bytes: (addr stream byte) <- copy actual
  var expected-bytes: (addr stream byte) <- copy expected
  var equal?: boolean <- streams-data-equal? actual-bytes, expected-bytes
  __check-booleans equal?, 1/true, message
}

# Counts a failure, for a check of the program's own.
fn count-test-failure {
  __count-failure
}

# How many checks have failed.
fn num-test-failures -> _: int {
  var failures: (addr int) <- __failures
  return *failures
}

# Whether tests are running, and not `main`.
fn running-tests? -> _: boolean {
  var machine: (addr __machine) <- __machine
  return machine.running-tests?
}

sig __failures -> _: (addr int)

# Returns how many checks have failed.
sig __run-test address: int -> _: int

const __Check-color 3

fn __check-before-main {
  var machine: (addr __machine) <- __machine
  copy-to machine.running-tests?, 1/true
  run-tests
  copy-to machine.running-tests?, 0/false
  var failures: (addr int) <- __failures
  {
    break-if *failures = 0
    __halt
  }
  clear-real-screen
  set-cursor-position-on-real-screen 0, 0
}

# The entry point under `mu test`, which sends the number of each test to run. `table` has their addresses.
fn __serve-tests table: int {
  var machine: (addr __machine) <- __machine
  copy-to machine.running-tests?, 1/true
  __signal __Waiting
  {
    var position: int <- __receive-number
    position <- shift-left 2
    position <- add table
    var test: (addr int) <- copy position
    var failures: (addr int) <- __failures
    copy-to *failures, 0
    set-cursor-position-on-real-screen 0, 0
    copy-to machine.in-test?, 1/true
    __run-test *test
    copy-to machine.in-test?, 0/false
    var verdict: int <- __choose __Test-failed, *failures, 0, __Test-passed
    __signal verdict
    loop
  }
}

# In decimal, up to the end of a line.
fn __receive-number -> _: int {
  var number: int <- copy 0
  {
    var sent?: boolean <- __host-has-sent?
    loop-unless sent?
    var digit: int <- __read-port __Serial-data
    break-if digit = '\n'
    digit <- subtract '0'
    number <- multiply 10
    number <- add digit
    loop
  }
  return number
}

fn __note-pass {
  draw-text-wrapping-right-then-down-from-cursor-over-full-screen 0/screen, ".", __Check-color, 0
}

fn __note-failure message: (addr array byte) {
  __start-complaint message
  __end-complaint
}

# A complaint is one line, on the screen and on the serial port.
fn __start-complaint message: (addr array byte) {
  __divert-output __Stderr
  __put-string "check failed: "
  __complain message
}

fn __complain text: (addr array byte) {
  __put-safely text
  draw-text-wrapping-right-then-down-from-cursor-over-full-screen 0/screen, text, __Check-color, 0
}

fn __complain-of-number n: int {
  var digits: (stream byte 10)
  write-int32-hex &digits, n
  var start: int <- __stream-to-text &digits
  var text: (addr array byte) <- copy start
  __complain text
}

fn __complain-of-letter letter: code-point {
  draw-code-point-at-cursor-over-full-screen 0/screen, letter, __Check-color, 0
  var bytes: (stream byte 4)
  var encoded: code-point-utf8 <- to-utf8 letter
  write-code-point-utf8 &bytes, encoded
  var start: int <- __stream-to-text &bytes
  var text: (addr array byte) <- copy start
  __put-safely text
}

fn __end-complaint {
  __put-string "\n"
  __divert-output __Stdout
  move-cursor-to-left-margin-of-next-line 0/screen
}

# Records the result of a check that has made its own complaints.
fn __conclude-check passed?: boolean {
  {
    break-unless passed?
    __note-pass
    return
  }
  __divert-output __Stderr
  __end-failure
}
