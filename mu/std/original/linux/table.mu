# The work behind table.subx. A key is the address and the size of its bytes.

# The address of the value in the row with this key, or 0.
fn __find-in-table table: (addr stream byte), key: int, size: int, row-size: int -> _: int {
  var row: int <- __stream-data table
  var end: int <- stream-size table
  end <- add row
  {
    break-if row u>= end
    var name-handle: (addr handle array byte) <- copy row
    var name: (addr array byte) <- lookup *name-handle
    row <- add row-size
    loop-if name = 0
    var equal?: boolean <- __bytes-equal-string? key, size, name
    loop-unless equal?
    var value: int <- copy name-handle
    value <- add __Handle-size
    return value
  }
  return 0
}

# Adds a row of zeros, and returns its address.
fn __add-row table: (addr stream byte), row-size: int -> _: int {
  var header: (addr __stream) <- copy table
  var row: int <- __stream-data table
  row <- add header.write
  var room: int <- copy header.capacity
  room <- subtract header.write
  {
    break-if row-size <= room
    __fail "table is full: its capacity is %d bytes", header.capacity, 0
  }
  add-to header.write, row-size
  __zero-out row, row-size
  return row
}

fn __find-or-add table: (addr stream byte), key: int, size: int, row-size: int, pool: (addr allocation-descriptor) -> _: int {
  var value: int <- __find-in-table table, key, size, row-size
  {
    break-if value != 0
    value <- __add-row table, row-size
    var name: (addr __handle) <- copy value
    __copy-to-pool pool, key, size, name
    value <- add __Handle-size
  }
  return value
}

fn __add-new table: (addr stream byte), key: int, size: int, row-size: int, pool: (addr allocation-descriptor) -> _: int {
  var value: int <- __find-in-table table, key, size, row-size
  {
    break-if value = 0
    var name: int <- __new-array key, size
    __fail "key already exists: %s", name, 0
  }
  value <- __find-or-add table, key, size, row-size, pool
  return value
}

# With a null `out`, a missing key is a run-time error.
fn __find-or-stop table: (addr stream byte), key: int, size: int, row-size: int, prefix: (addr array byte), problem: (addr array byte), out: (addr buffered-file), descriptor: (addr exit-descriptor) -> _: int {
  var value: int <- __find-in-table table, key, size, row-size
  {
    break-if value != 0
    var storage: (handle stream byte)
    var capacity: int <- length prefix
    capacity <- add size
    capacity <- add 64/problem
    populate-stream &storage, capacity
    var message: (addr stream byte) <- lookup storage
    write message, prefix
    write message, problem
    __write-bytes message, key, size
    {
      break-if out != 0
      __fail-with-stream message
    }
    write-stream-data out, message
    write-buffered out, "\n"
    flush out
    stop descriptor, 1
  }
  return value
}

fn __get table: (addr stream byte), key: (addr array byte), row-size: int, prefix: (addr array byte) -> _: int {
  var start: int, size: int <- __string-bytes key
  var value: int <- __find-or-stop table, start, size, row-size, prefix, ": get: key not found: ", 0, 0
  return value
}

fn __get-slice table: (addr stream byte), key: (addr slice), row-size: int, prefix: (addr array byte) -> _: int {
  var start: int, size: int <- __slice-bytes key
  var value: int <- __find-or-stop table, start, size, row-size, prefix, ": get-slice: key not found: ", 0, 0
  return value
}

fn __maybe-get table: (addr stream byte), key: (addr array byte), row-size: int -> _: int {
  var start: int, size: int <- __string-bytes key
  var value: int <- __find-in-table table, start, size, row-size
  return value
}

fn __maybe-get-slice table: (addr stream byte), key: (addr slice), row-size: int -> _: int {
  var start: int, size: int <- __slice-bytes key
  var value: int <- __find-in-table table, start, size, row-size
  return value
}

fn __get-or-stop table: (addr stream byte), key: (addr array byte), row-size: int, prefix: (addr array byte), out: (addr buffered-file), exit-descriptor: (addr exit-descriptor) -> _: int {
  var start: int, size: int <- __string-bytes key
  var value: int <- __find-or-stop table, start, size, row-size, prefix, ": key not found: ", out, exit-descriptor
  return value
}

fn __get-slice-or-stop table: (addr stream byte), key: (addr slice), row-size: int, prefix: (addr array byte), out: (addr buffered-file), exit-descriptor: (addr exit-descriptor) -> _: int {
  var start: int, size: int <- __slice-bytes key
  var value: int <- __find-or-stop table, start, size, row-size, prefix, ": key not found: ", out, exit-descriptor
  return value
}

fn __get-or-insert table: (addr stream byte), key: (addr array byte), row-size: int, pool: (addr allocation-descriptor) -> _: int {
  var start: int, size: int <- __string-bytes key
  var value: int <- __find-or-add table, start, size, row-size, pool
  return value
}

fn __get-or-insert-slice table: (addr stream byte), key: (addr slice), row-size: int, pool: (addr allocation-descriptor) -> _: int {
  var start: int, size: int <- __slice-bytes key
  var value: int <- __find-or-add table, start, size, row-size, pool
  return value
}

fn __insert-or-abort table: (addr stream byte), key: (addr array byte), row-size: int, pool: (addr allocation-descriptor) -> _: int {
  var start: int, size: int <- __string-bytes key
  var value: int <- __add-new table, start, size, row-size, pool
  return value
}

fn __insert-slice-or-abort table: (addr stream byte), key: (addr slice), row-size: int, pool: (addr allocation-descriptor) -> _: int {
  var start: int, size: int <- __slice-bytes key
  var value: int <- __add-new table, start, size, row-size, pool
  return value
}

fn __get-or-insert-handle table: (addr stream byte), key: (handle array byte), row-size: int -> _: int {
  var value: int <- __maybe-get table, key, row-size
  {
    break-if value != 0
    value <- __add-row table, row-size
    var name: (addr handle array byte) <- copy value
    copy-handle key, name
    value <- add __Handle-size
  }
  return value
}

type __stack {
  top: int
  capacity: int
}

fn __clear-stack stack: (addr __stack) {
  copy-to stack.top, 0
  var start: int <- __above-top stack
  __zero-out start, stack.capacity
}

fn __push stack: (addr __stack), n: int {
  var room: int <- copy stack.capacity
  room <- subtract stack.top
  {
    break-if room >= 4
    __fail "stack is full: its capacity is %d bytes", stack.capacity, 0
  }
  var position: int <- __above-top stack
  var slot: (addr int) <- copy position
  copy-to *slot, n
  add-to stack.top, 4
}

fn __pop stack: (addr __stack) -> _: int {
  var n: int <- __top stack
  subtract-from stack.top, 4
  return n
}

fn __top stack: (addr __stack) -> _: int {
  {
    break-if stack.top > 0
    __fail "stack is empty", 0, 0
  }
  var position: int <- __above-top stack
  position <- subtract 4
  var slot: (addr int) <- copy position
  return *slot
}

fn __above-top stack: (addr __stack) -> _: int {
  var position: int <- copy stack
  position <- add 8/header-size
  position <- add stack.top
  return position
}

# The address of a new array that holds a copy of `size` bytes.
fn __new-array from: int, size: int -> _: int {
  var raw: __handle
  var raw-address: (addr __handle) <- copy &raw
  var out: (addr handle array byte) <- copy raw-address
  __copy-to-array from, size, out
  var start: int <- copy raw.payload
  start <- add 4
  return start
}
