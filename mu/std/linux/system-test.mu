# Tests of the clock, and of system errors.

fn test-ntime-is-within-the-second {
  var nanoseconds: int <- ntime
  nanoseconds <- divide 1000000000
  check-ints-equal nanoseconds, 0, "under a second"
}

fn test-errors-have-words-or-numbers {
  var storage: (stream byte 80)
  var status: int <- remove-file "no such folder/file"
  write-system-error &storage, status
  write &storage, "; "
  write-system-error &storage, -999
  check-stream-equal &storage, "no such file or directory; system error 999", "messages"
}
