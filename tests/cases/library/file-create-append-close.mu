# Files can be created, added to, renamed and removed, and each failure comes back as a number.

fn main -> _: int {
  var storage: (handle buffered-file)
  var out: (addr handle buffered-file) <- address storage
  var status: int <- open-file "log", out
  say "open a missing file", status
  status <- create-file "missing/log", out
  say "create in a missing folder", status
  status <- create-file "log\0other", out
  say "create with a zero in the name", status

  create-file "log", out
  add-line out, "too long to survive\n"
  create-file "log", out
  add-line out, "one\n"
  append-file "log", out
  add-line out, "two\n"
  var file: (addr buffered-file) <- lookup storage
  status <- close-file file
  say "close again", status

  status <- rename-file "log", "kept"
  say "rename", status
  show "kept"
  open-file "kept", out
  file <- lookup storage
  read-byte-buffered file
  status <- close-file file
  say "close with bytes unread", status
  status <- remove-file "kept"
  say "remove", status
  show "kept"
  show "."

  open-file ".", out
  file <- lookup storage
  read-byte-buffered file
  status <- close-file file
  say "read a folder", status
  return 0
}

fn add-line out: (addr handle buffered-file), line: (addr array byte) {
  var file: (addr buffered-file) <- lookup *out
  write-buffered file, line
  var status: int <- close-file file
  say "close", status
}

fn show name: (addr array byte) {
  var storage: (handle array byte)
  var out: (addr handle array byte) <- address storage
  var status: int <- read-file name, out
  say name, status
  var contents: (addr array byte) <- lookup storage
  print-string 0/screen, contents
}

fn say label: (addr array byte), status: int {
  print-string 0/screen, label
  {
    break-if status = 0
    var storage: (stream byte 64)
    var reason: (addr stream byte) <- address storage
    write reason, ": "
    write-system-error reason, status
    print-stream 0/screen, reason
  }
  print-string 0/screen, "\n"
}
