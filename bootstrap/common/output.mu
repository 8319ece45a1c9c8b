# Writes a tool's result. A failure to write ends the program with a message.

const Write-only 1
const Create-new-file 0xc1  # O_WRONLY | O_CREAT | O_EXCL
const Executable-permissions 0x1ff  # rwxrwxrwx, less the umask

# Writes all of `contents`, and returns 0 or a negated errno.
fn write-whole-buffer descriptor: int, contents: (addr byte-buffer) -> _: int {
  var bytes: (addr array byte) <- lookup contents.bytes
  var written: int <- copy 0
  {
    var rest: int <- copy contents.size
    rest <- subtract written
    break-if rest = 0
    var count: int <- write-descriptor descriptor, bytes, written, rest
    loop-if count = Interrupted
    {
      break-if count >= 0
      return count
    }
    written <- add count
    loop
  }
  return 0
}

# Writes `contents` to standard output and empties it.
fn drain-to-standard-output contents: (addr byte-buffer) {
  var result: int <- write-whole-buffer Standard-output, contents
  copy-to contents.size, 0
  break-if result = 0
  fail-on-system-error "<stdout>", result
}

# Makes `name` an executable file that holds `contents`.
# An earlier file of that name is replaced in one step, or else left as it was.
fn write-executable name: (addr array byte), contents: (addr byte-buffer) {
  var mode: int, size: int <- file-status name
  {
    # Renaming would replace a device or a pipe instead of writing to it.
    break-if mode < 0
    mode <- and File-kind-mask
    break-if mode = Regular-file-kind
    var outcome: int <- write-to-path name, Write-only, contents
    {
      break-if outcome = 0
      fail-on-system-error name, outcome
    }
    return
  }
  var storage: (handle array byte)
  var scratch-handle: (addr handle array byte) <- address storage
  scratch-name name, scratch-handle
  var scratch: (addr array byte) <- lookup storage
  var result: int <- write-to-path scratch, Create-new-file, contents
  {
    break-if result != 0
    result <- rename-file scratch, name
  }
  break-if result = 0
  remove-file scratch
  fail-on-system-error name, result
}

# A name in the same folder as `name` that no other process uses.
fn scratch-name name: (addr array byte), out: (addr handle array byte) {
  var storage: byte-buffer
  var scratch: (addr byte-buffer) <- address storage
  put-string scratch, name
  put-string scratch, ".partial-"
  var process: int <- process-id
  put-decimal scratch, process
  buffer-to-string scratch, out
}

# Returns 0 or a negated errno.
fn write-to-path name: (addr array byte), flags: int, contents: (addr byte-buffer) -> _: int {
  var descriptor: int <- open-descriptor name, flags, Executable-permissions
  {
    break-if descriptor >= 0
    return descriptor
  }
  var result: int <- write-whole-buffer descriptor, contents
  var closed: int <- close-descriptor descriptor
  {
    break-if result != 0
    return closed
  }
  return result
}
