# Tests of the trace.

fn test-the-trace-grows-and-keeps-its-place {
  initialize-trace-stream 4
  trace "one"
  check-trace-scans-to "one", "first line"
  trace "a line that does not fit"
  var again?: boolean <- trace-scan "one"
  check-not again?, "already passed"
  check-trace-scans-to "a line that does not fit", "second line"
  check-trace-contains "one", "from the start"
}
