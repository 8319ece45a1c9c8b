# Writes a tool's result. A failure to write ends the program with a message.

const Executable-permissions 0x1ff  # rwxrwxrwx, less the umask
const Text-permissions 0x1b6  # rw-rw-rw-, less the umask
const Output-piece-size 0x20000

# Writes `contents` to standard output and empties it.
# A call costs as much as copying one piece, so let at least that much gather first.
fn drain-to-standard-output contents: (addr byte-buffer) {
  var storage: (stream byte Output-piece-size)
  var start: int <- copy 0
  {
    break-if start = contents.size
    var end: int <- copy start
    end <- add Output-piece-size
    {
      break-if end <= contents.size
      end <- copy contents.size
    }
    truncate-stream &storage, 0
    write-range &storage, contents.bytes, start, end
    print-stream 0/screen, &storage
    start <- copy end
    loop
  }
  copy-to contents.size, 0
}

# Makes `name` a file that holds `contents`; `-` is standard output.
# An earlier file of that name is replaced in one step, or else left as it was.
fn write-output name: (addr array byte), contents: (addr byte-buffer), permissions: int {
  {
    var standard-output?: boolean <- string-equal? name, "-"
    break-unless standard-output?
    drain-to-standard-output contents
    return
  }
  var storage: (handle stream byte)
  reserve-stream &storage, contents.size
  var image: (addr stream byte) <- copy storage
  write-range image, contents.bytes, 0, contents.size
  var status: int <- write-file name, image, permissions
  break-if status = 0
  fail-on-system-error name, status
}

# Ends the program if writing to `output` would replace one of the sources, under whatever name.
fn refuse-to-overwrite sources: (addr source-set), output: (addr array byte) {
  var standard-output?: boolean <- string-equal? output, "-"
  break-if standard-output?
  var file: int <- source-count sources
  {
    file <- decrement
    break-if file < 0
    var byte-buffer: byte-buffer
    put-source-path &byte-buffer, sources, file
    var name-storage: (handle array byte)
    buffer-to-string &byte-buffer, &name-storage
    var name: (addr array byte) <- copy name-storage
    {
      var standard-input?: boolean <- string-equal? name, "<stdin>"
      break-unless standard-input?
      name <- copy "/dev/stdin"
    }
    var same?: boolean <- same-file? name, output
    loop-unless same?
    fail-with-usage "the output must not be one of the inputs"
  }
}
