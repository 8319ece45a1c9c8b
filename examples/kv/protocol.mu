# Redis's protocol, RESP. A request may arrive in any number of pieces, and no byte of it is read twice but a header's.
#
#   request = "*" count CRLF {bulk} | words LF
#   bulk    = "$" size CRLF bytes CRLF

type reader {
  input: (handle stream byte)
  capacity: int
  position: int  # of the first byte that is not yet part of an argument
  awaited: int  # how many bytes from there on the next argument takes, if its header has come
  arguments: (handle stream (handle array byte))
  missing: int  # how many more arguments the request has
  request-size: int
}

# What reading found.
const Complete 0
const Incomplete 1
const Malformed 2

const Least-input-capacity 0x2000
const Longest-line 0x10000
const Largest-request 0x1001000

# About what an argument costs besides its bytes.
const Argument-overhead 32

fn unread-size reader: (addr reader) -> _: int {
  var size: int <- stream-size reader.input
  size <- subtract reader.position
  return size
}

# Returns what `receive-available` does.
fn receive reader: (addr reader), source: (addr buffered-file) -> _: int {
  {
    var size: int <- stream-size reader.input
    break-if size < reader.capacity
    make-room reader
  }
  var count: int <- receive-available source, reader.input
  return count
}

# Moves what is unread to a stream with as much room again, or with just enough for a large argument.
fn make-room reader: (addr reader) {
  var unread: int <- unread-size reader
  var capacity: int <- copy unread
  capacity <- shift-left 1
  {
    break-if reader.awaited <= unread
    # The last step may be larger, so that no stream of nearly the final size is left behind.
    var reach: int <- copy capacity
    reach <- shift-left 1
    break-if reader.awaited > reach
    capacity <- copy reader.awaited
  }
  {
    break-if capacity > Least-input-capacity
    capacity <- copy Least-input-capacity
  }
  var old: (addr stream byte) <- copy reader.input
  var position: int <- copy reader.position
  populate-stream &reader.input, capacity
  copy-to reader.capacity, capacity
  copy-to reader.position, 0
  var input: (addr stream byte) <- copy reader.input
  {
    break-if unread = 0
    append-byte input, old[position]
    position <- increment
    unread <- decrement
    loop
  }
}

# With Complete, `arguments` has at least one.
fn read-request reader: (addr reader) -> _: int {
  var outcome: int <- copy Complete
  {
    break-if reader.missing > 0
    var count: int <- length reader.arguments
    break-if count > 0
    outcome <- read-request-start reader
    loop-if outcome = Complete
  }
  {
    break-if reader.missing = 0
    outcome <- read-bulk reader
    break-if outcome != Complete
    decrement reader.missing
    loop
  }
  return outcome
}

fn forget-request reader: (addr reader) {
  clear-object &reader.arguments
  copy-to reader.request-size, 0
  break-if reader.capacity = Least-input-capacity
  var unread: int <- unread-size reader
  break-if unread > 0
  make-room reader
}

# Reads the count of the arguments, or all of a request as a person types it.
fn read-request-start reader: (addr reader) -> _: int {
  var end: int, outcome: int <- find-line-end reader
  {
    break-if outcome != Complete
    {
      break-if reader.input[reader.position] = '*'
      outcome <- read-words reader, end
      return outcome
    }
    var count: int <- header-number reader, end
    {
      break-if count >= 0
      return Malformed
    }
    copy-to reader.missing, count
    copy-to reader.position, end
  }
  return outcome
}

fn read-bulk reader: (addr reader) -> _: int {
  var start: int, outcome: int <- find-line-end reader
  {
    break-if outcome = Complete
    return outcome
  }
  well-formed: {
    var input: (addr stream byte) <- copy reader.input
    break-if input[reader.position] != '$'
    var size: int <- header-number reader, start
    break-if size < 0
    var request-size: int <- copy reader.request-size
    request-size <- add size
    request-size <- add Argument-overhead
    break-if request-size > Largest-request
    var end: int <- copy start
    end <- add size
    var after: int <- copy end
    after <- add 2/CRLF
    {
      var received: int <- length input
      break-if after <= received
      copy-to reader.awaited, after
      subtract-from reader.awaited, reader.position
      return Incomplete
    }
    var ends-line?: boolean <- line-end? input, end
    break-unless ends-line?
    add-argument reader, start, end
    copy-to reader.request-size, request-size
    copy-to reader.position, after
    copy-to reader.awaited, 0
    return Complete
  }
  return Malformed
}

# The position after the next LF, and whether there is one.
fn find-line-end reader: (addr reader) -> _: int, _: int {
  var input: (addr stream byte) <- copy reader.input
  var end: int <- length input
  var limit: int <- copy reader.position
  limit <- add Longest-line
  var position: int <- copy reader.position
  {
    {
      break-if position < limit
      return 0, Malformed
    }
    break-if position = end
    var letter: byte <- copy-byte input[position]
    position <- increment
    loop-if letter != '\n'
    return position, Complete
  }
  return 0, Incomplete
}

fn line-end? input: (addr stream byte), position: int -> _: boolean {
  {
    break-if input[position] != '\r'
    increment position
    break-if input[position] != '\n'
    return 1/true
  }
  return 0/false
}

# The number in the header that ends at `end`. It is -1 if there is none, or no request could be so large.
fn header-number reader: (addr reader), end: int -> _: int {
  var input: (addr stream byte) <- copy reader.input
  var position: int <- copy reader.position
  position <- increment
  subtract-from end, 2/CRLF
  digits: {
    break-if position >= end
    break-if input[end] != '\r'
    var n: int <- copy 0
    {
      var letter: byte <- copy-byte input[position]
      var digit: int <- copy letter
      digit <- subtract '0'
      break-if digit u> 9, digits
      n <- multiply 10
      n <- add digit
      break-if n > Largest-request, digits
      position <- increment
      loop-if position < end
    }
    return n
  }
  return -1
}

# Takes the words of the line that ends at `end`.
fn read-words reader: (addr reader), end: int -> _: int {
  var input: (addr stream byte) <- copy reader.input
  var start: int <- copy reader.position
  var position: int <- copy start
  {
    {
      break-if input[position] > ' '
      {
        break-if start = position
        add-argument reader, start, position
      }
      start <- copy position
      start <- increment
    }
    position <- increment
    loop-if position < end
  }
  copy-to reader.position, end
  {
    # A web page can make a browser send requests here. This header comes before any line that the page chooses.
    var count: int <- length reader.arguments
    break-if count = 0
    var http?: boolean <- spells? reader.arguments[0], "HOST:"
    break-unless http?
    return Malformed
  }
  return Complete
}

fn add-argument reader: (addr reader), start: int, end: int {
  var input: (addr stream byte) <- copy reader.input
  var size: int <- copy end
  size <- subtract start
  var argument: (handle array byte)
  populate &argument, size
  write-to-stream &reader.arguments, &argument
  var bytes: (addr array byte) <- copy argument
  var from: int <- copy start
  var to: int <- copy 0
  {
    break-if to >= size
    var letter: byte <- copy-byte input[from]
    copy-byte-to bytes[to], letter
    from <- increment
    to <- increment
    loop
  }
}

# Room for a bulk's header and its line ends.
const Bulk-overhead 16

fn write-bulk out: (addr handle stream byte), bytes: (addr array byte) {
  var size: int <- length bytes
  var room: int <- copy size
  room <- add Bulk-overhead
  reserve-stream out, room
  print-to *out, "$", size, "\r\n", bytes, "\r\n"
}
