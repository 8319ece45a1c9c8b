fn test-positions-have-a-file-and-a-line {
  var source-set: source-set
  add-source &source-set, "a.mu", "one\ntwo"
  add-source &source-set, "b.mu", "\n\nthree\n"
  check-buffer-holds &source-set.text, "one\ntwo\n\n\nthree\n", "each file ends in one newline"
  var file: int, line: int <- locate-position &source-set, 7
  check-ints-equal file, 0, "the added newline's file"
  check-ints-equal line, 2, "the added newline's line"
  file, line <- locate-position &source-set, 10
  check-ints-equal file, 1, "the second file"
  check-ints-equal line, 3, "lines count from each file's start"
}

fn test-output-names-no-absolute-path {
  var source-set: source-set
  add-source &source-set, "src/a.mu", "\n"
  add-source &source-set, "/home/src/b.mu", "\n"
  var names: byte-buffer
  put-source-name &names, &source-set, 0
  put-byte &names, ' '
  put-source-name &names, &source-set, 1
  put-byte &names, ' '
  put-source-path &names, &source-set, 1
  check-buffer-holds &names, "src/a.mu b.mu /home/src/b.mu", "only messages show the whole path"
}
