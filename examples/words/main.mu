# Prints the most frequent words of some files, or of standard input.
#
#   mu run examples/words/*.mu -- [-n COUNT] [FILE...]

fn main args: (addr array addr array byte) -> _: int {
  var wanted: int <- copy 10
  var next: int <- copy 1
  var end: int <- length args
  {
    break-if end < 2
    var argument: (addr addr array byte) <- index args, 1
    var option?: boolean <- string-equal? *argument, "-n"
    break-if option? = 0/false
    wanted <- copy 0
    break-if end < 3
    argument <- index args, 2
    wanted <- parse-decimal-int *argument
    next <- copy 3
  }
  {
    break-if wanted > 0
    eprint-string "usage: words [-n COUNT] [FILE...], where COUNT is a positive number\n"
    return 2
  }
  var storage: string-map
  var counts: (addr string-map) <- address storage
  {
    break-if next < end
    count-file counts, "-"
  }
  {
    break-if next >= end
    var name: (addr addr array byte) <- index args, next
    count-file counts, *name
    next <- increment
    loop
  }
  print-most-frequent counts, wanted
  return 0
}

fn count-file counts: (addr string-map), name: (addr array byte) {
  var storage: (handle array byte)
  var contents: (addr handle array byte) <- address storage
  var status: int <- read-input name, contents
  {
    break-if status = 0
    var reason-storage: (stream byte 64)
    var reason: (addr stream byte) <- address reason-storage
    write reason, ": "
    write-system-error reason, status
    write reason, "\n"
    eprint-string "words: "
    eprint-string name
    eprint-stream reason
    exit 1
  }
  var text: (addr array byte) <- lookup storage
  count-words counts, text
}

# The name `-` stands for standard input. Returns 0, or a negative error number.
fn read-input name: (addr array byte), out: (addr handle array byte) -> _: int {
  {
    var stdin?: boolean <- string-equal? name, "-"
    break-if stdin? = 0/false
    var status: int <- read-stdin out
    return status
  }
  var status: int <- read-file name, out
  return status
}
