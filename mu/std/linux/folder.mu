# Folders, and facts about files.

# The kinds of file. The last stands for devices, pipes and sockets.
const Kind-file 1
const Kind-folder 2
const Kind-link 3
const Kind-special 4

# What the system knows about a file. `permissions` are the low twelve bits of its mode: 0x1a4 is rw-r--r--.
type file-facts {
  kind: int
  permissions: int
  size: long-int
  modified: moment
}

# Describes the file `name`, or the one that it leads to if it is a symbolic link.
fn inspect-file name: (addr array byte), out: (addr file-facts) -> _/eax/must-use: int {
  var status: int <- __inspect name, 0, out
  return status
}

# Like `inspect-file`, but describes a symbolic link itself.
fn inspect-link name: (addr array byte), out: (addr file-facts) -> _/eax/must-use: int {
  var status: int <- __inspect name, 0x100/AT_SYMLINK_NOFOLLOW, out
  return status
}

# Points `out` at the names in a folder, but for `.` and `..`, in the order of their bytes. On failure `out` is unchanged.
fn list-folder name: (addr array byte), out: (addr handle array (handle array byte)) -> _/eax/must-use: int {
  var descriptor: int <- __open name, __Open-folder, 0
  {
    break-if descriptor >= 0
    return descriptor
  }
  var storage: (handle stream (handle array byte))
  populate-stream &storage, 8
  var entries: (array byte __Small-area)
  var start: int <- __data &entries
  var size: int <- copy 0
  {
    size <- __system-call __Sys-getdents64, descriptor, start, __Small-area
    break-if size <= 0
    __add-names &storage, start, size
    loop
  }
  __close descriptor
  {
    break-if size < 0
    stream-to-array storage, out
  }
  return size
}

# Makes an empty folder, in one that exists.
fn make-folder name: (addr array byte) -> _/eax/must-use: int {
  var status: int <- __call-on-path __Sys-mkdir, name, __Permission-bits, 0
  return status
}

# Deletes an empty folder.
fn remove-folder name: (addr array byte) -> _/eax/must-use: int {
  var status: int <- __call-on-path __Sys-rmdir, name, 0, 0
  return status
}

# Makes relative names start from the folder `name`.
fn change-folder name: (addr array byte) -> _/eax/must-use: int {
  var status: int <- __call-on-path __Sys-chdir, name, 0, 0
  return status
}

const __Open-folder 0x98000

# The bits of a mode that mark a folder and a link.
const __Folder 0x4000
const __Link 0xa000

# Where things lie in the kernel's struct statx, in bytes.
const __Statx-size 256
const __Statx-mode 28
const __Statx-file-size 40
const __Statx-modified 112

# Where they lie in its struct linux_dirent64.
const __Entry-size 16
const __Entry-name 19

fn __inspect name: (addr array byte), flags: int, out: (addr file-facts) -> _: int {
  var storage: (array byte __Statx-size)
  var answer: int <- __data &storage
  var path: int <- __path name
  __flush-output
  var status: int <- __raw-system-call __Sys-statx, -100/AT_FDCWD, path, flags, 0x243/type-mode-mtime-size, answer
  {
    break-if status != 0
    var field: int <- __range &storage, __Statx-mode, 4
    var mode: (addr int) <- copy field
    var kind: int <- __kind-of *mode
    copy-to out.kind, kind
    copy-to out.permissions, *mode
    and-with out.permissions, 0xfff
    field <- __range &storage, __Statx-file-size, 8
    var size: (addr long-int) <- copy field
    copy-object size, &out.size
    field <- __range &storage, __Statx-modified, 12
    var modified: (addr moment) <- copy field
    copy-object modified, &out.modified
  }
  return status
}

fn __kind-of mode: int -> _: int {
  and-with mode, __Kind-bits
  {
    break-if mode != __Regular
    return Kind-file
  }
  {
    break-if mode != __Folder
    return Kind-folder
  }
  {
    break-if mode != __Link
    return Kind-link
  }
  return Kind-special
}

# Adds the names in `size` bytes of a folder's entries.
fn __add-names names: (addr handle stream (handle array byte)), entry: int, size: int {
  break-if size <= 0
  var start: int <- copy entry
  start <- add __Entry-name
  {
    var end: int <- __kernel-string-size start
    var dots?: boolean <- __bytes-equal-string? start, end, "."
    break-if dots?
    dots? <- __bytes-equal-string? start, end, ".."
    break-if dots?
    end <- add start
    __add-piece names, start, end
  }
  var position: int <- copy entry
  position <- add __Entry-size
  var size-field: (addr int) <- copy position
  var step: int <- copy *size-field
  step <- and 0xffff
  add-to entry, step
  subtract-from size, step
  loop
}
