# Whole files.

# Points `out` at the contents of the file `name`. On failure `out` is unchanged.
fn read-file name: (addr array byte), out: (addr handle array byte) -> _/eax/must-use: int {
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
fn read-stdin out: (addr handle array byte) -> _/eax/must-use: int {
  var status: int <- __read-fully __Stdin, out
  return status
}

# Gives a file or a folder a new name, replacing any file of that name.
fn rename-file old-name: (addr array byte), new-name: (addr array byte) -> _/eax/must-use: int {
  var new-path: int <- __path new-name
  var status: int <- __call-on-path __Sys-rename, old-name, new-path, 0
  return status
}

# Deletes a file.
fn remove-file name: (addr array byte) -> _/eax/must-use: int {
  var status: int <- __call-on-path __Sys-unlink, name, 0, 0
  return status
}

# Whether both names lead to one file that exists, however they are spelled or linked.
fn same-file? name: (addr array byte), other-name: (addr array byte) -> _: boolean {
  var facts: __stat
  var other: __stat
  {
    var answer: (addr __stat) <- copy &facts
    var status: int <- __describe __Sys-stat64, name, answer
    break-if status != 0
    answer <- copy &other
    status <- __describe __Sys-stat64, other-name, answer
    break-if status != 0
    break-if facts.device.low != other.device.low
    break-if facts.device.high != other.device.high
    break-if facts.inode.low != other.inode.low
    break-if facts.inode.high != other.inode.high
    return 1/true
  }
  return 0/false
}

fn __describe number: int, name: (addr array byte), out: (addr __stat) -> _: int {
  var answer: int <- copy out
  var status: int <- __call-on-path number, name, answer, 0
  return status
}

fn __call-on-path number: int, name: (addr array byte), second: int, third: int -> _: int {
  var path: int <- __path name
  var result: int <- __system-call number, path, second, third
  return result
}

# The address of a zero-terminated copy of `name`. A name with a zero byte in it
# becomes the empty path, which no file has, instead of naming some other file.
fn __path name: (addr array byte) -> _: int {
  var size: int <- length name
  var storage: (handle stream byte)
  var capacity: int <- copy size
  capacity <- increment
  populate-stream &storage, capacity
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
  var descriptor: int <- __call-on-path __Sys-open, name, flags, mode
  descriptor <- __above-standard descriptor
  return descriptor
}

# When a standard descriptor is closed, the kernel hands out its number. A file that kept it would get
# what is printed, or be read as input. An error number passes through.
fn __above-standard descriptor: int -> _: int {
  {
    break-if descriptor u> __Stderr
    var moved: int <- __copy-descriptor descriptor
    __close descriptor
    return moved
  }
  return descriptor
}

fn __copy-descriptor descriptor: int -> _: int {
  var twin: int <- __raw-system-call __Sys-fcntl64, descriptor, 1030/F_DUPFD_CLOEXEC, 3/lowest, 0, 0
  return twin
}

# An interrupted close has still closed, so it is not repeated.
fn __close descriptor: int -> _: int {
  __flush-output
  var status: int <- __raw-system-call __Sys-close, descriptor, 0, 0, 0, 0
  return status
}

# Reads once into the free room of `out`. Returns the count, or a negative error number.
fn __read-descriptor descriptor: int, out: (addr stream byte) -> _: int {
  var count: int <- copy 0
  {
    break-if descriptor != __Stdin
    var runtime: (addr __globals) <- __runtime
    var pending: (addr stream byte) <- copy runtime.input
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
  __flush-output
  count <- __transfer __Sys-read, descriptor, to, room, __Can-read
  {
    break-if count < 0
    add-to header.write, count
  }
  return count
}

fn __read-fully descriptor: int, out: (addr handle array byte) -> _: int {
  var storage: (handle stream byte)
  var contents-handle: (addr handle stream byte) <- copy &storage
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
    var most: int <- stream-size contents
    most <- negate
    most <- add __Largest-object
    loop-if wanted <= most
    return Error-too-large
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

# How many bytes lie ahead in a file, up to the size of the largest object; 0 if it cannot say.
fn __bytes-left descriptor: int -> _: int {
  var position: __two-words
  var facts: __stat
  {
    var status: int <- __seek descriptor, &position, 1/from-here
    break-if status != 0
    var facts-address: (addr __stat) <- copy &facts
    var answer: int <- copy facts-address
    __system-call __Sys-fstat64, descriptor, answer, 0
    var high: int <- copy facts.size.high
    high <- subtract position.high
    var left: int <- copy facts.size.low
    left <- subtract position.low
    {
      break-if-not-carry
      high <- decrement
    }
    break-if high < 0
    {
      break-if high > 0
      break-if left u> __Largest-object
      return left
    }
    return __Largest-object
  }
  return 0
}

# Moves by `offset`, and leaves the new position in it.
fn __seek descriptor: int, offset: (addr __two-words), origin: int -> _: int {
  var answer: int <- copy offset
  var status: int <- __raw-system-call __Sys-llseek, descriptor, offset.high, offset.low, answer, origin
  return status
}

# Points `out` at the full name of the folder that relative names start from.
fn current-folder out: (addr handle array byte) -> _/eax/must-use: int {
  var storage: (array byte __Longest-path)
  var start: int <- __data &storage
  var size: int <- __system-call __Sys-getcwd, start, __Longest-path, 0
  {
    break-if size >= 0
    return size
  }
  size <- decrement  # the terminating zero
  __copy-to-array start, size, out
  return 0
}
