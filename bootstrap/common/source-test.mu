fn test-positions-have-a-file-and-a-line {
  var storage: source-set
  var sources: (addr source-set) <- address storage
  add-source sources, "a.mu", "one\ntwo"
  add-source sources, "b.mu", "\n\nthree\n"
  var text: (addr byte-buffer) <- get sources, text
  check-buffer-holds text, "one\ntwo\n\n\nthree\n", "each file ends in one newline"
  var file: int, line: int <- locate-position sources, 7
  check-ints-equal file, 0, "the added newline's file"
  check-ints-equal line, 2, "the added newline's line"
  file, line <- locate-position sources, 10
  check-ints-equal file, 1, "the second file"
  check-ints-equal line, 3, "lines count from each file's start"
}

fn test-output-names-no-absolute-path {
  var storage: source-set
  var sources: (addr source-set) <- address storage
  add-source sources, "src/a.mu", "\n"
  add-source sources, "/home/src/b.mu", "\n"
  var buffer-storage: byte-buffer
  var names: (addr byte-buffer) <- address buffer-storage
  put-source-name names, sources, 0
  put-byte names, ' '
  put-source-name names, sources, 1
  put-byte names, ' '
  put-source-path names, sources, 1
  check-buffer-holds names, "src/a.mu b.mu /home/src/b.mu", "only messages show the whole path"
}
