# For library_system.rs, which runs these beside a symbolic link to this file, with GREETING set.

fn check-text actual: (handle array byte), expected: (addr array byte) {
  var text: (addr array byte) <- lookup actual
  check-strings-equal text, expected, "text"
}

fn check-status status: int, expected: int {
  check-ints-equal status, expected, "status"
}

fn check-truth actual?: boolean, expected: int {
  var actual: int <- copy actual?
  check-ints-equal actual, expected, "truth"
}

fn test-folders-are-made-listed-entered-and-removed {
  var status: int <- make-folder "box"
  check-status status, 0
  status <- make-folder "box"
  check-status status, Error-already-exists
  status <- change-folder "box"
  var name: (handle array byte)
  var name-handle: (addr handle array byte) <- address name
  status <- current-folder name-handle
  var text: (addr array byte) <- lookup name
  var inside?: boolean <- string-ends-with? text, "/box"
  check-truth inside?, 1
  status <- make-folder "pear"
  status <- make-folder "apple"
  var names: (handle array (handle array byte))
  var names-handle: (addr handle array (handle array byte)) <- address names
  status <- list-folder ".", names-handle
  var list: (addr array (handle array byte)) <- lookup names
  var count: int <- length list
  check-ints-equal count, 2, "count"
  var first: (addr handle array byte) <- index list, 0
  check-text *first, "apple"
  status <- remove-folder "../box"
  check-status status, Error-folder-not-empty
  status <- remove-folder "pear"
  check-status status, 0
  status <- list-folder "pear", names-handle
  check-status status, Error-not-found
}

fn test-a-link-is-followed-or-described {
  var facts: file-facts
  var out: (addr file-facts) <- address facts
  var status: int <- inspect-link "link", out
  check-ints-equal facts.kind, Kind-link, "link"
  var size: (addr long-int) <- get out, size
  check-long-int size, "4"
  status <- inspect-file "link", out
  check-ints-equal facts.kind, Kind-file, "file"
  var target: (handle array byte)
  var target-handle: (addr handle array byte) <- address target
  status <- read-link "link", target-handle
  check-text target, "a.mu"
  var same?: boolean <- same-file? "link", "./a.mu"
  check-truth same?, 1
  same? <- same-file? "link", "."
  check-truth same?, 0
}

fn check-long-int n: (addr long-int), expected: (addr array byte) {
  var storage: (stream byte 20)
  var text: (addr stream byte) <- address storage
  write-long-int text, n
  check-stream-equal text, expected, "long int"
}

fn test-long-ints-carry-and-borrow {
  var storage: long-int
  var n: (addr long-int) <- address storage
  var other-storage: long-int
  var other: (addr long-int) <- address other-storage
  set-long-int n, 0x7fffffff
  add-long-int n, n
  add-to-long-int n, 3
  check-long-int n, "4294967297"
  var value: int, fits?: boolean <- long-int-to-int n
  check-truth fits?, 0
  subtract-long-int other, n
  check-long-int other, "-4294967297"
  var order: int <- compare-long-ints other, n
  check-ints-equal order, -1, "order"
  copy-to n.low, 0
  copy-to n.high, 0x80000000
  check-long-int n, "-9223372036854775808"
}

fn test-a-file-is-updated-past-4-gib {
  var storage: (handle buffered-file)
  var handle: (addr handle buffered-file) <- address storage
  var status: int <- update-file "sparse", handle
  var file: (addr buffered-file) <- lookup storage
  var offset: long-int
  var far: (addr long-int) <- address offset
  copy-to offset.high, 1
  status <- seek-file-far file, far, From-start
  check-status status, 0
  write-block file, "a-moss", 2, 6
  status <- seek-file file, -3, From-here
  var next: int <- peek-byte-buffered file
  check-ints-equal next, 'o', "peeked"
  status <- file-position file, far
  check-long-int far, "4294967297"
  var bytes-storage: (array byte 8)
  var bytes: (addr array byte) <- address bytes-storage
  var count: int <- read-block file, bytes, 0, 8
  check-ints-equal count, 3, "read"
  status <- close-file file
  check-status status, 0
}

fn test-a-command-gets-the-environment-and-its-arguments-as-they-are {
  var text: (handle array byte)
  var out: (addr handle array byte) <- address text
  var found?: boolean <- get-environment "GREETING", out
  check-text text, "hello"
  found? <- get-environment "GREET", out
  check-truth found?, 0
  var status: int <- set-environment "A=B", "c"
  check-status status, Error-invalid-argument
  status <- set-environment "GREETING", "bye"
  var storage: command
  var program: (addr command) <- address storage
  add-argument program, "sh"
  add-argument program, "-c"
  add-argument program, "printf %s \"$GREETING$0\"; exit 3"
  add-argument program, " $HOME; *"
  status <- capture-command program, out
  check-status status, 3
  check-text text, "bye $HOME; *"
}

fn test-a-missing-command-is-an-error {
  var storage: command
  var program: (addr command) <- address storage
  add-argument program, "./absent"
  var status: int <- run-command program
  check-status status, Error-not-found
}

fn test-a-command-reads-a-pipe {
  var storage: command
  var program: (addr command) <- address storage
  add-argument program, "grep"
  add-argument program, "-q"
  add-argument program, "moss"
  var reader: (addr handle buffered-file) <- get program, input
  var writer-storage: (handle buffered-file)
  var writer-handle: (addr handle buffered-file) <- address writer-storage
  var status: int <- make-pipe reader, writer-handle
  status <- start-command program
  check-status status, 0
  var writer: (addr buffered-file) <- lookup writer-storage
  write-buffered writer, "moss\n"
  status <- close-file writer
  status <- wait-for-command program
  check-status status, 0
}

fn test-a-connection-to-its-own-listener-carries-bytes {
  var listener-storage: (handle buffered-file)
  var handle: (addr handle buffered-file) <- address listener-storage
  var status: int <- listen-on "127.0.0.1", 0, handle
  check-status status, 0
  var listener: (addr buffered-file) <- lookup listener-storage
  var watches-storage: (array watch 1)
  var watches: (addr array watch) <- address watches-storage
  var watch: (addr watch) <- index watches, 0
  var server-handle: (addr handle buffered-file) <- get watch, file
  status <- accept-connection listener, 0, server-handle
  check-status status, Error-would-block
  var port: int <- local-port listener
  var client-storage: (handle buffered-file)
  handle <- address client-storage
  status <- connect-to "127.0.0.1", port, handle
  status <- accept-connection listener, -1, server-handle
  check-status status, 0
  var client: (addr buffered-file) <- lookup client-storage
  var server: (addr buffered-file) <- lookup watch.file

  var storage: (stream byte 16)
  var text: (addr stream byte) <- address storage
  status <- receive-available server, text
  check-status status, Error-would-block
  write text, "ping"
  var count: int <- send-available client, text
  check-ints-equal count, 4, "sent"
  status <- finish-sending client
  copy-to watch.wants-to-read?, 1/true
  count <- wait-for-files watches, -1
  check-truth watch.can-read?, 1
  count <- fill-stream server, text
  check-stream-equal text, "pingping", "received"
  count <- receive-available server, text
  check-ints-equal count, 0, "the end"
}

fn test-the-clocks-run {
  var start: int <- milliseconds
  sleep 0, 5000000
  var elapsed: int <- milliseconds
  elapsed <- subtract start
  var storage: moment
  var now: (addr moment) <- address storage
  read-clock now
  var seconds: (addr long-int) <- get now, seconds
  {
    break-if elapsed < 4
    break-if seconds.low = 0
    return
  }
  check-truth 0/false, 1
}

fn test-small-questions-about-text {
  var order: int <- compare-strings "app", "apple"
  check-ints-equal order, -1, "a prefix"
  order <- compare-strings "é", "z"
  check-ints-equal order, 1, "without sign"
  var n: int, valid?: boolean <- parse-int-in-base "-fF", 16
  check-ints-equal n, -255, "hex"
  n, valid? <- parse-int-in-base "2", 2
  check-truth valid?, 0
  var storage: (stream byte 4)
  var text: (addr stream byte) <- address storage
  write text, "a"
  n <- peek-next-byte text
  n <- next-byte text
  check-ints-equal n, 'a', "the byte"
  n <- next-byte text
  check-ints-equal n, -1, "the end"
}
