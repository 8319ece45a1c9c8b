# The keys and their values, in memory and in a file. The file is a SET request for each key.

type store {
  # A value lies at the same position as its key's entry in the map.
  positions: string-map
  values: (handle array (handle array byte))
  file-name: (handle array byte)
}

fn find-value store: (addr store), key: (addr array byte), out: (addr handle array byte) -> _: boolean {
  var position: int, found?: boolean <- string-map-get &store.positions, key
  {
    break-unless found?
    copy-handle store.values[position], out
  }
  return found?
}

fn put-value store: (addr store), key: (addr array byte), value: (handle array byte) {
  var position: int, found?: boolean <- string-map-get &store.positions, key
  {
    break-if found?
    position <- string-map-size &store.positions
    string-map-put &store.positions, key, position
    var room: int <- length store.values
    break-if position < room
    grow-array &store.values
  }
  copy-handle value, &store.values[position]
}

# The map gives the entry's number to its last, so the last value moves too.
fn remove-key store: (addr store), key: (addr array byte) {
  var position: int, found?: boolean <- string-map-get &store.positions, key
  break-unless found?
  string-map-remove &store.positions, key
  var last: int <- string-map-size &store.positions
  {
    break-if position = last
    var moved: (handle array byte)
    string-map-entry &store.positions, position, &moved
    string-map-put &store.positions, moved, position
    copy-handle store.values[last], &store.values[position]
  }
  clear-object &store.values[last]
}

const Data-mode 0x1b6

# Returns 0, or a negative error number. A failure leaves the old file as it was.
fn save store: (addr store) -> _: int {
  var contents: (handle stream byte)
  reserve-stream &contents, 0
  var count: int <- string-map-size &store.positions
  var position: int <- copy 0
  {
    break-if position = count
    var key: (handle array byte)
    string-map-entry &store.positions, position, &key
    print-to &contents, "*3\r\n$3\r\nSET\r\n"
    write-bulk &contents, key
    write-bulk &contents, store.values[position]
    position <- increment
    loop
  }
  var status: int <- write-file store.file-name, contents, Data-mode
  return status
}

# A file that cannot be read whole ends the program, so that no SAVE replaces it.
fn load store: (addr store) {
  populate &store.values, 1
  var file: (handle buffered-file)
  var status: int <- open-file store.file-name, &file
  break-if status = Error-not-found
  var reader: reader
  {
    {
      break-if status >= 0
      fail-with-status store.file-name, status
    }
    load-requests store, &reader
    status <- receive &reader, file
    loop-if status != 0
  }
  status <- close-file file
  var left: int <- unread-size &reader
  left <- add reader.missing
  break-if left = 0
  fail store.file-name, "the store is cut short"
}

fn load-requests store: (addr store), reader: (addr reader) {
  var outcome: int <- read-request reader
  break-if outcome = Incomplete
  is-set: {
    {
      break-if outcome = Malformed
      var count: int <- length reader.arguments
      break-if count != 3
      var command: int <- find-command reader.arguments[0]
      break-if command = Set, is-set
    }
    fail store.file-name, "this is not a store"
  }
  put-value store, reader.arguments[1], reader.arguments[2]
  forget-request reader
  loop
}
