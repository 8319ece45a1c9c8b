# Prints the SHA-256 of each file, or of standard input, as coreutils' command does.
#
#   mu run -O examples/sha256sum/*.mu -- [FILE...]

const Chunk-size 0x10000

fn main args: (addr array addr array byte) -> _: int {
  var count: int <- length args
  {
    break-if count > 1
    var status: int <- print-sum "-"
    return status
  }
  var status: int <- copy 0
  var position: int <- copy 1
  {
    var failed: int <- print-sum args[position]
    status <- or failed
    position <- increment
    loop-if position < count
  }
  return status
}

# Returns 1 if the file cannot be read, and otherwise 0.
fn print-sum name: (addr array byte) -> _: int {
  var hash: sha256
  var error: int <- hash-named-file name, &hash
  {
    break-if error = 0
    var reason: (stream byte 64)
    write-system-error &reason, error
    eprint "sha256sum: "
    eprint-safely name
    eprint ": ", reason, "\n"
    return 1
  }
  print-line &hash, name
  return 0
}

# The name `-` stands for standard input. Returns 0, or a negative error number.
fn hash-named-file name: (addr array byte), hash: (addr sha256) -> _: int {
  var file: (handle buffered-file)
  {
    var standard?: boolean <- string-equal? name, "-"
    break-unless standard?
    standard-input &file
    hash-file file, hash
    return 0
  }
  var error: int <- open-file name, &file
  {
    break-if error != 0
    hash-file file, hash
    error <- close-file file
  }
  return error
}

fn hash-file file: (addr buffered-file), hash: (addr sha256) {
  var chunk: (array byte Chunk-size)
  start-hash hash
  {
    var size: int <- read-block file, &chunk, 0, Chunk-size
    add-bytes hash, &chunk, size
    loop-if size = Chunk-size
  }
  finish-hash hash
}

# A name that has to be escaped is announced by a backslash at the start of its line.
fn print-line hash: (addr sha256), name: (addr array byte) {
  var escaped: (handle stream byte)
  escape name, &escaped
  var size: int <- length name
  var escaped-size: int <- length escaped
  {
    break-if escaped-size = size
    print "\\"
  }
  var position: int <- copy 0
  {
    print-hex hash.state[position]
    position <- increment
    loop-if position < State-words
  }
  print "  ", escaped, "\n"
}

const Escaped-bytes: (array byte) {
  '\\' '\n' '\r'
}

const Escapes: (array addr array byte) {
  "\\\\" "\\n" "\\r"
}

fn escape name: (addr array byte), out: (addr handle stream byte) {
  var size: int <- length name
  var count: int <- length Escapes
  var position: int <- copy 0
  {
    break-if position = size
    var which: int <- find-byte Escaped-bytes, 0, count, name[position]
    {
      break-if which = count
      print-to out, Escapes[which]
    }
    {
      break-if which != count
      print-to out, name[position]
    }
    position <- increment
    loop
  }
}

const Hex-digits "0123456789abcdef"

fn print-hex word: int {
  var count: int <- copy 0
  {
    rotate-left word, 4
    var digit: int <- copy word
    digit <- and 0xf
    print Hex-digits[digit]
    count <- increment
    loop-if count < 8
  }
}
