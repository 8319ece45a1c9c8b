# Tests of files in memory. Those on disk are among the cases in tests/cases/library.

fn test-a-file-in-memory-has-no-limit {
  var storage: (handle buffered-file)
  var out: (addr handle buffered-file) <- address storage
  new-buffered-file out
  var file: (addr buffered-file) <- lookup storage
  var n: int <- copy 0
  {
    write-int32-decimal-buffered file, n
    write-buffered file, " is on a line of more than sixteen bytes"
    write-byte-buffered file, '\n'
    n <- increment
    loop-if n < 1000
  }
  flush file
  var lines-storage: (handle array (handle array byte))
  var lines-handle: (addr handle array (handle array byte)) <- address lines-storage
  read-lines file, lines-handle
  var lines: (addr array (handle array byte)) <- lookup lines-storage
  var count: int <- length lines
  check-ints-equal count, 1000, "count"
  var last: (addr handle array byte) <- index lines, 999
  var line: (addr array byte) <- lookup *last
  check-strings-equal line, "999 is on a line of more than sixteen bytes\n", "last line"
}

fn test-slurp-may-fill-its-stream-exactly {
  var storage: (handle buffered-file)
  var out: (addr handle buffered-file) <- address storage
  populate-buffered-file-containing "four", out
  var file: (addr buffered-file) <- lookup storage
  var text-storage: (stream byte 4)
  var text: (addr stream byte) <- address text-storage
  slurp file, text
  check-stream-equal text, "four", "contents"
}

fn test-a-copy-of-a-file-in-memory-reads-on-its-own {
  var storage: (handle buffered-file)
  var out: (addr handle buffered-file) <- address storage
  populate-buffered-file-containing "abc", out
  var original: (addr buffered-file) <- lookup storage
  read-byte-buffered original
  copy-file original, out, "unused"
  var twin: (addr buffered-file) <- lookup storage
  var next: byte <- read-byte-buffered twin
  check-ints-equal next, 'b', "the copy"
  next <- read-byte-buffered original
  check-ints-equal next, 'b', "the original"
}
