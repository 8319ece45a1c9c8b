# The environment.
#
# A SubX program with its own `Entry` starts with an empty environment.

# Points `out` at the value of the environment variable `name`. If there is none, returns false with `out` unchanged.
fn get-environment name: (addr array byte), out: (addr handle array byte) -> _: boolean {
  var entry: (addr handle array byte) <- __find-variable name
  {
    break-if entry != 0
    return 0/false
  }
  var from: int, size: int <- __string-bytes *entry
  var skipped: int <- length name
  skipped <- increment
  from <- add skipped
  size <- subtract skipped
  __copy-to-array from, size, out
  return 1/true
}

# Sets a variable, for this program and those that it runs. `name` must not be empty or hold `=`, and neither may hold a zero byte.
fn set-environment name: (addr array byte), value: (addr array byte) -> _/eax/must-use: int {
  var storage: (handle stream byte)
  var name-size: int <- length name
  var size: int <- length value
  size <- add name-size
  size <- increment
  populate-stream &storage, size
  var text: (addr stream byte) <- lookup storage
  write text, name
  write text, "="
  write text, value
  var start: int <- __stream-data text
  {
    break-if name-size = 0
    var position: int <- __count-until start, size, '='
    break-if position != name-size
    position <- __count-until start, size, 0
    break-if position != size
    var entry: (addr handle array byte) <- __find-variable name
    {
      break-if entry = 0
      stream-to-array text, entry
      return 0
    }
    var variables: (addr handle stream (handle array byte)) <- __environment
    size <- add start
    __add-piece variables, start, size
    return 0
  }
  return Error-invalid-argument
}

# Points `out` at all the variables, each as `NAME=value`.
fn list-environment out: (addr handle array (handle array byte)) {
  var variables-handle: (addr handle stream (handle array byte)) <- __environment
  stream-to-array *variables-handle, out
  # The strings are copied too, so that changing one changes no variable.
  var all: (addr array (handle array byte)) <- lookup *out
  var position: int <- length all
  {
    position <- decrement
    break-if position < 0
    copy-array-object all[position], &all[position]
    loop
  }
}

sig __environment-state -> _: (addr handle stream (handle array byte))

# The variables, copied from the kernel's list on first use.
fn __environment -> _: (addr handle stream (handle array byte)) {
  var variables-handle: (addr handle stream (handle array byte)) <- __environment-state
  {
    var variables: (addr stream (handle array byte)) <- lookup *variables-handle
    break-if variables != 0
    populate-stream variables-handle, 64
    var runtime: (addr __globals) <- __runtime
    var next: int <- copy runtime.environment
    break-if next = 0
    {
      var start: (addr int) <- copy next
      break-if *start = 0
      var end: int <- __kernel-string-size *start
      end <- add *start
      __add-piece variables-handle, *start, end
      next <- add 4
      loop
    }
  }
  return variables-handle
}

# The first entry that starts with `name` and then `=`, or null.
fn __find-variable name: (addr array byte) -> _: (addr handle array byte) {
  var variables-handle: (addr handle stream (handle array byte)) <- __environment
  var variables: (addr stream (handle array byte)) <- lookup *variables-handle
  var bytes: (addr stream byte) <- copy variables
  var next: int, end: int <- __unread-range bytes
  {
    break-if next = end
    var entry: (addr handle array byte) <- copy next
    next <- add __Handle-size
    var start: int, size: int <- __string-bytes *entry
    var name-size: int <- __count-until start, size, '='
    loop-if name-size = size
    var found?: boolean <- __bytes-equal-string? start, name-size, name
    loop-unless found?
    return entry
  }
  return 0
}
