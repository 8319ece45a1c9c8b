# Whole files.
#
# Each function returns 0, or a negative error number that `write-system-error`
# can put into words.

# Points `out` at the contents of the file `name`. On failure `out` is unchanged.
fn read-file name: (addr array byte), out: (addr handle array byte) -> _: int {
  var descriptor: int <- __open name, __Open-to-read, 0
  {
    break-if descriptor >= 0
    return descriptor
  }
  var status: int <- __read-fully descriptor, out
  __close descriptor
  return status
}

# Points `out` at all the rest of standard input.
fn read-stdin out: (addr handle array byte) -> _: int {
  var status: int <- __read-fully __Stdin, out
  return status
}

# Replaces the file `name` with all that was written to `contents`. `mode` gives
# the permissions before the umask: 0x1b6 for data, 0x1ff for a program. A regular
# file is replaced in one step, so a failure leaves the old one as it was.
fn write-file name: (addr array byte), contents: (addr stream byte), mode: int -> _: int {
  var status: int <- copy 0
  var special?: boolean <- __special-file? name
  {
    break-if special? = 0/false
    status <- __write-new-file name, __Open-to-replace, mode, contents
    return status
  }
  var draft-storage: (handle array byte)
  var draft-handle: (addr handle array byte) <- address draft-storage
  __draft-name name, draft-handle
  var draft: (addr array byte) <- lookup draft-storage
  remove-file draft
  status <- __write-new-file draft, __Open-new, mode, contents
  {
    break-if status != 0
    status <- rename-file draft, name
  }
  {
    break-if status = 0
    remove-file draft
  }
  return status
}

# Gives a file a new name, replacing any file of that name.
fn rename-file old-name: (addr array byte), new-name: (addr array byte) -> _: int {
  var old-path: int <- __path old-name
  var new-path: int <- __path new-name
  var status: int <- __system-call __Sys-rename, old-path, new-path, 0
  return status
}

# Deletes a file.
fn remove-file name: (addr array byte) -> _: int {
  var path: int <- __path name
  var status: int <- __system-call __Sys-unlink, path, 0, 0
  return status
}

# Appends what a negative error number means, in at most 40 bytes.
fn write-system-error out: (addr stream byte), status: int {
  var size: int <- stream-size out
  __write-if out, status, -1, "operation not permitted"
  __write-if out, status, -2, "no such file or directory"
  __write-if out, status, -5, "input/output error"
  __write-if out, status, -9, "bad file descriptor"
  __write-if out, status, -13, "permission denied"
  __write-if out, status, -17, "file exists"
  __write-if out, status, -20, "not a directory"
  __write-if out, status, -21, "is a directory"
  __write-if out, status, -24, "too many open files"
  __write-if out, status, -28, "no space left on device"
  __write-if out, status, -30, "read-only file system"
  __write-if out, status, -36, "file name too long"
  var new-size: int <- stream-size out
  break-if new-size > size
  write out, "system error "
  negate status
  write-int32-decimal out, status
}

fn __write-if out: (addr stream byte), status: int, wanted: int, text: (addr array byte) {
  break-if status != wanted
  write out, text
}

# The address of a zero-terminated copy of `name`. A name with a zero byte in it
# becomes the empty path, which no file has, instead of naming some other file.
fn __path name: (addr array byte) -> _: int {
  var size: int <- length name
  var storage: (handle stream byte)
  var text-handle: (addr handle stream byte) <- address storage
  var capacity: int <- copy size
  capacity <- increment
  populate-stream text-handle, capacity
  var text: (addr stream byte) <- lookup storage
  write text, name
  var path: int <- __stream-data text
  var path-size: int <- __kernel-string-size path
  {
    break-if path-size = size
    path <- add size
  }
  return path
}

# Returns a descriptor, or a negative error number.
fn __open name: (addr array byte), flags: int, mode: int -> _: int {
  var path: int <- __path name
  var descriptor: int <- __system-call __Sys-open, path, flags, mode
  return descriptor
}

fn __close descriptor: int -> _: int {
  __flush-output
  var status: int <- __raw-system-call __Sys-close, descriptor, 0, 0, 0
  return status
}

# The bytes of standard input that were read ahead.
sig __input-state -> _: (addr handle stream byte)

# Reads once into the free room of `out`. Returns the count, or a negative error number.
fn __read-descriptor descriptor: int, out: (addr stream byte) -> _: int {
  var count: int <- copy 0
  {
    break-if descriptor != __Stdin
    var read-ahead: (addr handle stream byte) <- __input-state
    var pending: (addr stream byte) <- lookup *read-ahead
    break-if pending = 0
    count <- __move-what-fits out, pending
    break-if count = 0
    return count
  }
  var header: (addr __stream) <- copy out
  var to: int <- __stream-data out
  to <- add header.write
  var room: int <- copy header.capacity
  room <- subtract header.write
  count <- __system-call __Sys-read, descriptor, to, room
  {
    break-if count < 0
    add-to header.write, count
  }
  return count
}

fn __read-fully descriptor: int, out: (addr handle array byte) -> _: int {
  var storage: (handle stream byte)
  var contents-handle: (addr handle stream byte) <- address storage
  var wanted: int <- copy 0x1000
  {
    reserve-stream contents-handle, wanted
    var contents: (addr stream byte) <- lookup storage
    var count: int <- __read-descriptor descriptor, contents
    break-if count = 0
    {
      break-if count > 0
      return count
    }
    wanted <- __bytes-left descriptor
    wanted <- increment  # so that the read which finds the end has room
    loop
  }
  # Nothing else refers to the stream, so the end of its header can become the
  # id and the size of an array, and the bytes need not move.
  var old: (addr __handle) <- copy contents-handle
  var new: (addr __handle) <- copy out
  var whole: (addr stream byte) <- lookup storage
  var header: (addr __stream) <- copy whole
  copy-to header.read, old.id
  copy-to header.capacity, header.write
  copy-to new.id, old.id
  copy-to new.payload, old.payload
  add-to new.payload, 8
  return 0
}

# How many bytes lie ahead in a file, or 0 if it cannot say.
fn __bytes-left descriptor: int -> _: int {
  {
    var here: int <- __system-call __Sys-lseek, descriptor, 0, 1/from-here
    break-if here < 0
    var left: int <- __system-call __Sys-lseek, descriptor, 0, 2/from-end
    __system-call __Sys-lseek, descriptor, here, 0/from-start
    break-if left < here
    left <- subtract here
    return left
  }
  return 0
}

# Whether `name` is a device, a link or the like, which a rename would destroy.
fn __special-file? name: (addr array byte) -> _: boolean {
  var storage: (array int 24)
  var facts: (addr int) <- index storage, 0
  var answer: int <- copy facts
  var path: int <- __path name
  __system-call __Sys-lstat64, path, answer, 0
  var mode: (addr int) <- index storage, 4
  var kind: int <- copy *mode
  kind <- and 0xf000
  {
    break-if kind = 0/missing
    break-if kind = 0x8000/regular
    return 1/true
  }
  return 0/false
}

# A name beside `name` that no other running process uses.
fn __draft-name name: (addr array byte), out: (addr handle array byte) {
  var storage: (handle stream byte)
  var draft-handle: (addr handle stream byte) <- address storage
  var capacity: int <- length name
  capacity <- add 16
  populate-stream draft-handle, capacity
  var draft: (addr stream byte) <- lookup storage
  var process: int <- __system-call __Sys-getpid, 0, 0, 0
  write draft, name
  write draft, ".tmp"
  write-int32-decimal draft, process
  stream-to-array draft, out
}

fn __write-new-file name: (addr array byte), flags: int, mode: int, contents: (addr stream byte) -> _: int {
  var from: int <- __stream-data contents
  var size: int <- stream-size contents
  var descriptor: int <- __open name, flags, mode
  {
    break-if descriptor >= 0
    return descriptor
  }
  var status: int <- __write-fully descriptor, from, size
  var close-status: int <- __close descriptor
  {
    break-if status != 0
    return close-status
  }
  return status
}
