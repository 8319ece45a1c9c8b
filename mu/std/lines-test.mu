# Tests of looking ahead, and of reading by lines.

fn test-the-last-line-needs-no-newline {
  var in: (stream byte 16)
  var line: (stream byte 4)
  write &in, "one\n\ntwo"
  read-line &in, &line
  check-stream-equal &line, "one\n", "an exact fit"
  check-next-stream-line-equal &in, "", "an empty line"
  var matches?: boolean <- next-line-matches? &in, "two"
  check-not matches?, "peeking wants a newline"
  check-next-stream-line-equal &in, "two", "the last line"
  read-line &in, &line
  check-stream-equal &line, "one\n", "nothing at the end"
}

fn test-looking-ahead-sees-only-what-is-unread {
  var storage: (stream byte 4)
  write &storage, "xyz"
  read-byte &storage
  check-ends &storage, 'y', 'z'
  skip-next-line &storage
  check-ends &storage, 0, 0
}

fn check-ends in: (addr stream byte), first: int, final: int {
  var letter: byte <- stream-first in
  check-ints-equal letter, first, "first"
  letter <- stream-final in
  check-ints-equal letter, final, "final"
}
