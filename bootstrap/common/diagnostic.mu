# Messages on standard error, in the form `FILE:LINE: error: MESSAGE`.
# The self-hosted tools stop at their first error, so no `fail` function returns.

const Failure-status 1
const Usage-status 2

# Refuses the line that holds `position`.
fn fail-at sources: (addr source-set), position: int, message: (addr array byte) {
  var file: int, line: int <- locate-position sources, position
  fail-in-line sources, file, line, message
}

# Refuses the text from `start` up to `end`, and quotes it after the message.
fn fail-on-range sources: (addr source-set), start: int, end: int, message: (addr array byte) {
  var text: (addr array byte) <- lookup sources.text.bytes
  fail-quoting sources, start, message, text, start, end
}

# Refuses the line that holds `position`, and quotes an interned name after the message.
fn fail-on-name sources: (addr source-set), position: int, message: (addr array byte), names: (addr name-table), id: int {
  var start: int, end: int <- name-range names, id
  var spellings: (addr array byte) <- lookup names.spellings.bytes
  fail-quoting sources, position, message, spellings, start, end
}

fn fail-quoting sources: (addr source-set), position: int, message: (addr array byte), text: (addr array byte), start: int, end: int {
  var storage: byte-buffer
  var report: (addr byte-buffer) <- address storage
  var file: int, line: int <- locate-position sources, position
  put-location report, sources, file, line
  put-string report, "error: "
  put-string report, message
  put-string report, ": `"
  put-range report, text, start, end
  put-string report, "`"
  exit-with-report report, Failure-status
}

fn fail-in-line sources: (addr source-set), file: int, line: int, message: (addr array byte) {
  var storage: byte-buffer
  var report: (addr byte-buffer) <- address storage
  put-location report, sources, file, line
  put-string report, "error: "
  put-string report, message
  exit-with-report report, Failure-status
}

# For a fault of a whole file.
fn fail-on-file name: (addr array byte), message: (addr array byte) {
  var storage: byte-buffer
  var report: (addr byte-buffer) <- address storage
  put-string report, name
  put-string report, ": error: "
  put-string report, message
  exit-with-report report, Failure-status
}

# `status` is the negative error number that the library gave for the file.
fn fail-on-system-error name: (addr array byte), status: int {
  var storage: (stream byte 64)
  var meaning: (addr stream byte) <- address storage
  write-system-error meaning, status
  var text-storage: (handle array byte)
  var text-handle: (addr handle array byte) <- address text-storage
  stream-to-array meaning, text-handle
  var text: (addr array byte) <- lookup text-storage
  fail-on-file name, text
}

# For a fault that has no place.
fn fail message: (addr array byte) {
  var storage: byte-buffer
  var report: (addr byte-buffer) <- address storage
  put-string report, "error: "
  put-string report, message
  exit-with-report report, Failure-status
}

fn fail-with-usage usage: (addr array byte) {
  var storage: byte-buffer
  var report: (addr byte-buffer) <- address storage
  put-string report, "usage: "
  put-string report, usage
  exit-with-report report, Usage-status
}

fn put-location report: (addr byte-buffer), sources: (addr source-set), file: int, line: int {
  put-source-path report, sources, file
  put-string report, ":"
  put-decimal report, line
  put-string report, ": "
}

# Writes `report` as one line. It may quote a source or a file's name, which must not command the terminal.
fn exit-with-report report: (addr byte-buffer), status: int {
  put-byte report, '\n'
  var storage: (handle array byte)
  var text-handle: (addr handle array byte) <- address storage
  buffer-to-string report, text-handle
  var text: (addr array byte) <- lookup storage
  eprint-safely text
  exit status
}
