# Tests of files in memory. Those on disk are among the cases in tests/cases/library.

fn test-a-file-in-memory-has-no-limit {
  var storage: (handle buffered-file)
  new-buffered-file &storage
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
  read-lines file, &lines-storage
  var lines: (addr array (handle array byte)) <- lookup lines-storage
  var count: int <- length lines
  check-ints-equal count, 1000, "count"
  check-strings-equal lines[999], "999 is on a line of more than sixteen bytes\n", "last line"
}

fn test-slurp-may-fill-its-stream-exactly {
  var storage: (handle buffered-file)
  populate-buffered-file-containing "four", &storage
  var text: (stream byte 4)
  slurp storage, &text
  check-stream-equal &text, "four", "contents"
}

fn test-a-copy-of-a-file-in-memory-reads-on-its-own {
  var storage: (handle buffered-file)
  populate-buffered-file-containing "abc", &storage
  var original: (addr buffered-file) <- lookup storage
  read-byte-buffered original
  copy-file original, &storage, "unused"
  var next: byte <- read-byte-buffered storage
  check-ints-equal next, 'b', "the copy"
  next <- read-byte-buffered original
  check-ints-equal next, 'b', "the original"
}
