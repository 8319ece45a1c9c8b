# Compares two files. If they differ, it fails, and shows the first line in which they do.

const Longest-line-shown 200

fn compare-files left-name: (addr array byte), right-name: (addr array byte) {
  var left-storage: (handle array byte)
  read-or-fail left-name, &left-storage
  var left: (addr array byte) <- copy left-storage
  var right-storage: (handle array byte)
  read-or-fail right-name, &right-storage
  var right: (addr array byte) <- copy right-storage
  var same?: boolean <- string-equal? left, right
  break-if same?

  var line: int, start: int <- first-different-line left, right
  var report: byte-buffer
  put-string &report, left-name
  put-string &report, " and "
  put-string &report, right-name
  put-string &report, " differ, first at line "
  put-decimal &report, line
  put-string &report, ": "
  put-quoted-line &report, left, start
  put-string &report, " is not "
  put-quoted-line &report, right, start
  exit-with-report &report, Failure-status
}

# Returns the line's number, and where it starts.
fn first-different-line left: (addr array byte), right: (addr array byte) -> _: int, _: int {
  var left-size: int <- length left
  var right-size: int <- length right
  var line: int <- copy 1
  var start: int <- copy 0
  var position: int <- copy 0
  {
    break-if position = left-size
    break-if position = right-size
    var left-byte: int <- copy left[position]
    break-if left-byte != right[position]
    position <- increment
    loop-if left-byte != '\n'
    line <- increment
    start <- copy position
    loop
  }
  return line, start
}

fn put-quoted-line report: (addr byte-buffer), text: (addr array byte), start: int {
  var size: int <- length text
  var end: int <- copy start
  end <- add Longest-line-shown
  {
    break-if end <= size
    end <- copy size
  }
  end <- find-byte text, start, end, '\n'
  put-byte report, '`'
  put-range report, text, start, end
  put-byte report, '`'
}
