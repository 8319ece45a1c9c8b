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
  fail-quoting sources, start, message, sources.text.bytes, start, end
}

# Refuses the line that holds `position`, and quotes an interned name after the message.
fn fail-on-name sources: (addr source-set), position: int, message: (addr array byte), names: (addr name-table), id: int {
  var start: int, end: int <- name-range names, id
  fail-quoting sources, position, message, names.spellings.bytes, start, end
}

fn fail-quoting sources: (addr source-set), position: int, message: (addr array byte), text: (addr array byte), start: int, end: int {
  var report: byte-buffer
  var file: int, line: int <- locate-position sources, position
  put-location &report, sources, file, line
  put-string &report, "error: "
  put-string &report, message
  put-string &report, ": `"
  put-range &report, text, start, end
  put-string &report, "`"
  exit-with-report &report, Failure-status
}

fn fail-in-line sources: (addr source-set), file: int, line: int, message: (addr array byte) {
  var byte-buffer: byte-buffer
  put-location &byte-buffer, sources, file, line
  put-string &byte-buffer, "error: "
  put-string &byte-buffer, message
  exit-with-report &byte-buffer, Failure-status
}

# For a fault of a whole file.
fn fail-on-file name: (addr array byte), message: (addr array byte) {
  var byte-buffer: byte-buffer
  put-string &byte-buffer, name
  put-string &byte-buffer, ": error: "
  put-string &byte-buffer, message
  exit-with-report &byte-buffer, Failure-status
}

# `status` is the negative error number that the library gave for the file.
fn fail-on-system-error name: (addr array byte), status: int {
  var storage: (stream byte 64)
  write-system-error &storage, status
  var text: (handle array byte)
  stream-to-array &storage, &text
  fail-on-file name, text
}

# For a fault that has no place.
fn fail message: (addr array byte) {
  var byte-buffer: byte-buffer
  put-string &byte-buffer, "error: "
  put-string &byte-buffer, message
  exit-with-report &byte-buffer, Failure-status
}

fn fail-with-usage usage: (addr array byte) {
  var byte-buffer: byte-buffer
  put-string &byte-buffer, "usage: "
  put-string &byte-buffer, usage
  exit-with-report &byte-buffer, Usage-status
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
  buffer-to-string report, &storage
  eprint-safely storage
  exit status
}
