# Prints the most frequent words of some files, or of standard input.
#
#   mu run examples/words/*.mu -- [-n COUNT] [FILE...]

fn main args: (addr array addr array byte) -> _: int {
  var wanted: int <- copy 10
  var next: int <- copy 1
  var end: int <- length args
  {
    break-if end < 2
    var option?: boolean <- string-equal? args[1], "-n"
    break-unless option?
    wanted <- copy 0
    break-if end < 3
    var number: int, valid?: boolean <- parse-int args[2]
    break-unless valid?
    wanted <- copy number
    next <- copy 3
  }
  {
    break-if wanted > 0
    eprint "usage: words [-n COUNT] [FILE...], where COUNT is a positive number\n"
    return 2
  }
  var counts: string-map
  {
    break-if next < end
    count-file &counts, "-"
  }
  {
    break-if next >= end
    count-file &counts, args[next]
    next <- increment
    loop
  }
  print-most-frequent &counts, wanted
  return 0
}

fn count-file counts: (addr string-map), name: (addr array byte) {
  var contents: (handle array byte)
  var status: int <- read-input name, &contents
  {
    break-if status = 0
    var reason: (stream byte 64)
    write-system-error &reason, status
    eprint "words: "
    eprint-safely name
    eprint ": ", reason, "\n"
    exit 1
  }
  count-words counts, contents
}

# The name `-` stands for standard input. Returns 0, or a negative error number.
fn read-input name: (addr array byte), out: (addr handle array byte) -> _: int {
  {
    var stdin?: boolean <- string-equal? name, "-"
    break-unless stdin?
    var status: int <- read-stdin out
    return status
  }
  var status: int <- read-file name, out
  return status
}
