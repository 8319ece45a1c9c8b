# Writes a tool's result. A failure to write ends the program with a message.

const Executable-permissions 0x1ff  # rwxrwxrwx, less the umask
const Text-permissions 0x1b6  # rw-rw-rw-, less the umask
const Output-piece-size 0x20000

# Writes `contents` to standard output and empties it.
# A call costs as much as copying one piece, so let at least that much gather first.
fn drain-to-standard-output contents: (addr byte-buffer) {
  var storage: (stream byte Output-piece-size)
  var piece: (addr stream byte) <- address storage
  var bytes: (addr array byte) <- lookup contents.bytes
  var start: int <- copy 0
  {
    break-if start = contents.size
    var end: int <- copy start
    end <- add Output-piece-size
    {
      break-if end <= contents.size
      end <- copy contents.size
    }
    truncate-stream piece, 0
    write-range piece, bytes, start, end
    print-stream 0/screen, piece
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
    break-if standard-output? = 0/false
    drain-to-standard-output contents
    return
  }
  var storage: (handle stream byte)
  var image-handle: (addr handle stream byte) <- address storage
  reserve-stream image-handle, contents.size
  var image: (addr stream byte) <- lookup storage
  var bytes: (addr array byte) <- lookup contents.bytes
  write-range image, bytes, 0, contents.size
  var status: int <- write-file name, image, permissions
  break-if status = 0
  fail-on-system-error name, status
}

# Ends the program if writing to `output` would replace one of the sources, under whatever name.
fn refuse-to-overwrite sources: (addr source-set), output: (addr array byte) {
  var standard-output?: boolean <- string-equal? output, "-"
  break-if standard-output? != 0/false
  var file: int <- source-count sources
  {
    file <- decrement
    break-if file < 0
    var storage: byte-buffer
    var path: (addr byte-buffer) <- address storage
    put-source-path path, sources, file
    var name-storage: (handle array byte)
    var name-handle: (addr handle array byte) <- address name-storage
    buffer-to-string path, name-handle
    var name: (addr array byte) <- lookup name-storage
    {
      var standard-input?: boolean <- string-equal? name, "<stdin>"
      break-if standard-input? = 0/false
      name <- copy "/dev/stdin"
    }
    var same?: boolean <- same-file? name, output
    loop-if same? = 0/false
    fail-with-usage "the output must not be one of the inputs"
  }
}
