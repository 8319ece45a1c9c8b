# The system's errors.
#
# A function that the system can refuse returns a status: 0, or one of Linux's error numbers negated.
# One that returns a count gives such a number in place of it. Dropping a status draws a warning.

# The errors that programs most often handle.
const Error-not-found -2
const Error-would-block -11
const Error-permission-denied -13
const Error-already-exists -17
const Error-not-a-folder -20
const Error-is-a-folder -21
const Error-invalid-argument -22
const Error-too-many-files -24
const Error-too-large -27
const Error-no-space -28
const Error-broken-pipe -32
const Error-folder-not-empty -39
const Error-address-in-use -98
const Error-connection-reset -104
const Error-connection-refused -111

const __Error-interrupted -4
const __Error-bad-descriptor -9
const __Error-cannot-seek -29
const __Error-too-many-links -40

# Appends what a status means, in at most 40 bytes.
fn write-system-error out: (addr stream byte), status: int {
  var words: (addr array byte) <- __error-words status
  write out, words
  break-if words != 0
  write out, "system error "
  negate status
  write-int32-decimal out, status
}

# Null for an error that has no words here.
fn __error-words status: int -> _: (addr array byte) {
  var words: (addr array byte) <- __write-error-words status
  words <- __pick words, status, -1, "operation not permitted"
  words <- __pick words, status, -2, "no such file or directory"
  words <- __pick words, status, -6, "no such device or address"
  words <- __pick words, status, -7, "argument list too long"
  words <- __pick words, status, -8, "exec format error"
  words <- __pick words, status, -10, "no child processes"
  words <- __pick words, status, -11, "resource temporarily unavailable"
  words <- __pick words, status, -12, "cannot allocate memory"
  words <- __pick words, status, -13, "permission denied"
  words <- __pick words, status, -16, "device or resource busy"
  words <- __pick words, status, -17, "file exists"
  words <- __pick words, status, -18, "invalid cross-device link"
  words <- __pick words, status, -20, "not a directory"
  words <- __pick words, status, -21, "is a directory"
  words <- __pick words, status, -22, "invalid argument"
  words <- __pick words, status, -24, "too many open files"
  words <- __pick words, status, -26, "text file busy"
  words <- __pick words, status, -29, "illegal seek"
  words <- __pick words, status, -30, "read-only file system"
  words <- __pick words, status, -36, "file name too long"
  words <- __pick words, status, -38, "function not implemented"
  words <- __pick words, status, -39, "directory not empty"
  words <- __pick words, status, -40, "too many levels of symbolic links"
  words <- __pick words, status, -98, "address already in use"
  words <- __pick words, status, -99, "cannot assign requested address"
  words <- __pick words, status, -101, "network is unreachable"
  words <- __pick words, status, -104, "connection reset by peer"
  words <- __pick words, status, -110, "connection timed out"
  words <- __pick words, status, -111, "connection refused"
  words <- __pick words, status, -113, "no route to host"
  return words
}

# The errors that printing can meet stand apart, because every program carries them.
fn __write-error-words status: int -> _: (addr array byte) {
  var words: (addr array byte) <- __pick 0, status, -5, "input/output error"
  words <- __pick words, status, -9, "bad file descriptor"
  words <- __pick words, status, -27, "file too large"
  words <- __pick words, status, -28, "no space left on device"
  words <- __pick words, status, -32, "broken pipe"
  words <- __pick words, status, -122, "disk quota exceeded"
  return words
}

fn __pick so-far: (addr array byte), status: int, wanted: int, words: (addr array byte) -> _: (addr array byte) {
  {
    break-if status != wanted
    return words
  }
  return so-far
}

# Ends the program. `format` has a `%d` for the descriptor, and a `%s` for the error.
fn __fail-on-descriptor format: (addr array byte), descriptor: int, status: int {
  var storage: (stream byte 40)
  write-system-error &storage, status
  var text: int <- __stream-to-text &storage
  __fail format, descriptor, text
}
