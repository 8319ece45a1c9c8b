# Replacing a file safely.

const __Most-links 40

# The mode of a link to a name. The links in /proc that stand for open files lack some of these permissions.
const __Ordinary-link 0xa1ff

# Replaces the file `name` with all that was written to `contents`, in one step: a failure, an interrupt
# or a crash leaves the old one as it was. A symbolic link is followed. A device, a pipe or a name such as
# `/dev/stdout` is written in place. `mode` is 0x1b6 for data and 0x1ff for a program. A new file gets it less
# the umask. An old one keeps its owner, and its permissions to read and write as far as `mode` has them.
fn write-file name: (addr array byte), contents: (addr stream byte), mode: int -> _/eax/must-use: int {
  var from: int <- __stream-data contents
  var size: int <- stream-size contents
  __survive-size-limit
  var facts: __stat
  var storage: (handle array byte)
  copy-array-object name, &storage
  var status: int <- __follow-links &storage, &facts
  var target: (addr array byte) <- lookup storage
  {
    break-if status != Error-not-found
    status <- __replace target, from, size, mode, 0/no-old-file
    return status
  }
  {
    break-if status != 0
    var kind: int <- copy facts.mode
    kind <- and __Kind-bits
    {
      break-if kind != __Regular
      status <- __replace target, from, size, mode, &facts
      return status
    }
    var descriptor: int <- __open target, __Open-to-replace, mode
    status <- copy descriptor
    break-if descriptor < 0
    status <- __write-fully descriptor, from, size
    status <- __close-after descriptor, status
  }
  return status
}

# Points `out` at what the symbolic link `name` holds.
fn read-link name: (addr array byte), out: (addr handle array byte) -> _/eax/must-use: int {
  var storage: (array byte __Longest-path)
  var start: int <- __data &storage
  var size: int <- __call-on-path __Sys-readlink, name, start, __Longest-path
  {
    break-if size >= 0
    return size
  }
  __copy-to-array start, size, out
  return 0
}

# Makes a write past `ulimit -f` fail, where it would kill the program.
fn __survive-size-limit {
  __handle-signal __Signal-file-too-large, __Ignore
}

# Replaces `name` with the name that its links lead to, and describes that file.
fn __follow-links name: (addr handle array byte), out: (addr __stat) -> _: int {
  var links: int <- copy 0
  var status: int <- copy 0
  {
    var link: (addr array byte) <- lookup *name
    status <- __describe __Sys-lstat64, link, out
    break-if status != 0
    break-if out.mode != __Ordinary-link
    status <- read-link link, name
    break-if status != 0
    __name-beside link, *name, name
    links <- increment
    loop-if links <= __Most-links
    status <- copy __Error-too-many-links
  }
  return status
}

# Points `out` at what `name` means in the folder that holds `neighbour`.
fn __name-beside neighbour: (addr array byte), name: (addr array byte), out: (addr handle array byte) {
  var folder-size: int <- copy 0
  {
    var absolute?: boolean <- string-starts-with? name, "/"
    break-if absolute?
    var end: int <- length neighbour
    var slash: int <- find-byte neighbour, folder-size, end, '/'
    break-if slash = end
    folder-size <- copy slash
    folder-size <- increment
    loop
  }
  var size: int <- length name
  var whole: int <- copy size
  whole <- add folder-size
  populate out, whole
  var joined: (addr array byte) <- lookup *out
  copy-range neighbour, 0, joined, 0, folder-size
  copy-range name, 0, joined, folder-size, size
}

# Writes a draft beside `name`, and renames it. Signals that would leave the draft behind wait until it is gone.
fn __replace name: (addr array byte), from: int, size: int, mode: int, old: (addr __stat) -> _: int {
  var signals: __two-words
  copy-to signals.low, 0x4007/HUP-INT-QUIT-TERM
  var signals-address: (addr __two-words) <- copy &signals
  var mask: int <- copy signals-address
  __flush-output
  __raw-system-call __Sys-rt-sigprocmask, 0/block, mask, mask, 8/mask-size, 0
  var first-mode: int <- copy mode
  {
    break-if old = 0
    first-mode <- and 0x1c0/owner-only
  }
  var storage: (handle array byte)
  var descriptor: int <- __create-draft name, first-mode, &storage
  var status: int <- copy descriptor
  {
    break-if descriptor < 0
    var draft: (addr array byte) <- lookup storage
    status <- __write-fully descriptor, from, size
    {
      break-if status != 0
      break-if old = 0
      status <- __take-place-of old, descriptor, mode
    }
    status <- __close-after descriptor, status
    {
      break-if status != 0
      status <- rename-file draft, name
    }
    break-if status = 0
    __call-on-path __Sys-unlink, draft, 0, 0
  }
  __raw-system-call __Sys-rt-sigprocmask, 2/set, mask, 0, 8/mask-size, 0
  return status
}

# Opens a new file beside `name`, and points `out` at its name. That is short, since `name` may be as long as any.
fn __create-draft name: (addr array byte), mode: int, out: (addr handle array byte) -> _: int {
  var number: int <- __system-call __Sys-getpid, 0, 0, 0
  var descriptor: int <- copy 0
  {
    var storage: (stream byte 20)
    write &storage, ".draft-"
    write-int32-decimal &storage, number
    stream-to-array &storage, out
    var draft: (addr array byte) <- lookup *out
    __name-beside name, draft, out
    draft <- lookup *out
    descriptor <- __open draft, __Open-new, mode
    number <- increment
    loop-if descriptor = Error-already-exists
  }
  return descriptor
}

# Gives a draft the old file's owner and permissions, where the system allows it, and waits until the
# draft is on the disk. Without that, a crash after the rename could lose both files.
fn __take-place-of old: (addr __stat), descriptor: int, mode: int -> _: int {
  __system-call __Sys-fchown32, descriptor, -1/same-owner, old.group
  __system-call __Sys-fchown32, descriptor, old.owner, -1/same-group
  # Whoever may read a program may run it.
  var permissions: int <- copy old.mode
  permissions <- and 0x124/read
  permissions <- shift-right 2
  permissions <- or old.mode
  permissions <- and __Permission-bits
  permissions <- and mode
  __system-call __Sys-fchmod, descriptor, permissions, 0
  var status: int <- __system-call __Sys-fsync, descriptor, 0, 0
  {
    # Some file systems cannot sync.
    break-if status != Error-invalid-argument
    return 0
  }
  return status
}

# Closes a descriptor. Returns `status` if that is an error already, and otherwise how closing went.
fn __close-after descriptor: int, status: int -> _: int {
  var closed: int <- __close descriptor
  {
    break-if status != 0
    return closed
  }
  return status
}
