# Checks, for functions named `test-*`.
#
# A check never stops the program. Under `mu test` and `subx test`, one that fails shows
# its message, the expected and the actual value, and where it was called. Elsewhere it
# writes to standard error a dot if it passes, and its message if it fails.

# Calls each of the program's `test-*` functions, in source order.
sig run-tests

# Checks that two ints are equal.
fn check-ints-equal actual: int, expected: int, message: (addr array byte) {
  __check-ints actual, expected, message
}

# Checks that a condition is false.
fn check-not condition: boolean, message: (addr array byte) {
  __check-booleans condition, 0/false, message
}

# Checks that two strings have the same bytes.
fn check-strings-equal actual: (addr array byte), expected: (addr array byte), message: (addr array byte) {
  var start: int <- __data actual
  var size: int <- length actual
  __check-text start, size, expected, message
}

# Checks all that was written to a stream, read or not.
fn check-stream-equal actual: (addr stream byte), expected: (addr array byte), message: (addr array byte) {
  var start: int <- __stream-data actual
  var size: int <- stream-size actual
  __check-text start, size, expected, message
}

# Checks the next line of a stream without its newline, and moves past it if it matches.
fn check-next-stream-line-equal actual: (addr stream byte), expected: (addr array byte), message: (addr array byte) {
  var start: int <- __unread actual
  var size: int, whole: int <- __line-size actual
  next-stream-line-equal? actual, expected
  __check-text start, size, expected, message
}

sig __testing? -> _: boolean
sig __count-failure
sig __print-callers

# Records a check's result. Returns whether the caller is to print the expected value,
# then after `__start-actual` the actual one, and then call `__end-actual`.
fn __judge passed?: boolean, message: (addr array byte) -> _: boolean {
  var testing?: boolean <- __testing?
  {
    break-unless passed?
    {
      break-if testing?
      __note-pass
    }
    return 0/false
  }
  {
    break-if testing?
    __note-failure message
    __count-failure
    return 0/false
  }
  __divert-output __Stderr
  __put-string "check failed: "
  __put-safely message
  __put-string "\n  expected: "
  return 1/true
}

fn __start-actual {
  __put-string "\n    actual: "
}

fn __end-actual {
  __put-string "\n"
  __end-failure
}

fn __end-failure {
  __count-failure
  __print-callers
  __divert-output __Stdout
}

fn __judge-words actual: int, expected: int, message: (addr array byte) -> _: boolean {
  var equal?: boolean <- copy 0/false
  {
    break-if actual != expected
    equal? <- copy 1/true
  }
  var explain?: boolean <- __judge equal?, message
  return explain?
}

fn __check-ints actual: int, expected: int, message: (addr array byte) {
  var explain?: boolean <- __judge-words actual, expected, message
  break-unless explain?
  __show-int expected
  __start-actual
  __show-int actual
  __end-actual
}

fn __check-booleans actual?: boolean, expected?: boolean, message: (addr array byte) {
  var actual: int <- copy actual?
  var expected: int <- copy expected?
  var explain?: boolean <- __judge-words actual, expected, message
  break-unless explain?
  __show-boolean expected
  __start-actual
  __show-boolean actual
  __end-actual
}

fn __check-text start: int, size: int, expected: (addr array byte), message: (addr array byte) {
  var equal?: boolean <- __bytes-equal-string? start, size, expected
  __judge-text equal?, start, size, expected, message
}

fn __judge-text passed?: boolean, start: int, size: int, expected: (addr array byte), message: (addr array byte) {
  var explain?: boolean <- __judge passed?, message
  break-unless explain?
  var expected-start: int <- __data expected
  var expected-size: int <- length expected
  __show-text expected-start, expected-size
  __start-actual
  __show-text start, size
  __end-actual
}

fn __show-int n: int {
  __put-decimal n
  __put-string " (0x"
  __put-hex n, 32
  __put-string ")"
}

fn __show-boolean value: int {
  __print-if value, 0, "false"
  __print-if value, 1, "true"
  break-if value u<= 1
  __show-int value
}

# Prints text as a string literal, so that white space can be seen.
fn __show-text start: int, size: int {
  __put-string "\""
  {
    break-if size = 0
    var letter: int <- __byte-at start
    __show-byte letter
    increment start
    decrement size
    loop
  }
  __put-string "\""
}

fn __show-byte letter: int {
  {
    break-if letter != '\n'
    __put-string "\\n"
    return
  }
  {
    break-if letter >= ' '
    __put-string "\\x"
    __put-hex letter, 8
    return
  }
  __print-if letter, '"', "\\"
  __print-if letter, '\\', "\\"
  __print-byte letter
}

fn __print-if value: int, wanted: int, text: (addr array byte) {
  break-if value != wanted
  __put-string text
}

fn __print-byte letter: int {
  var bytes: (addr int) <- copy &letter
  var from: int <- copy bytes
  __put from, 1
}

fn __put-hex n: int, bits: int {
  var __digits: __digits
  var from: int, size: int <- __format-hex n, bits, &__digits
  __put from, size
}
