# Serving several files at once.
#
# A server waits until some of its connections, pipes or listeners are ready, and then moves what it can without
# waiting, so that one that stalls holds up no other.

# A file to wait for, and what for. One whose `file` is empty is passed over. A listener can be read when a connection waits.
type watch {
  file: (handle buffered-file)
  wants-to-read?: boolean
  wants-to-write?: boolean
  can-read?: boolean
  can-write?: boolean
}

# Waits until a file is ready, for at most `limit` milliseconds, or for ever if that is -1. Sets `can-read?` and
# `can-write?` in each watch, and returns how many are ready, or a negative error number. A file that has ended or
# failed is ready, since trying it tells which.
fn wait-for-files watches: (addr array watch), limit: int -> _: int {
  var count: int <- length watches
  var requests: (addr array __poll-request) <- __poll-requests count
  # The kernel takes no more requests than a program may have files, so the empty watches at the end are left out.
  var asked: int <- copy 0
  var position: int <- copy 0
  {
    break-if position = count
    var watch: (addr watch) <- copy &watches[position]
    var request: (addr __poll-request) <- copy &requests[position]
    position <- increment
    var ready?: boolean <- __prepare-watch watch, request
    {
      break-if request.descriptor < 0
      asked <- copy position
    }
    loop-unless ready?
    copy-to limit, 0
    loop
  }
  var bytes: (addr array byte) <- copy requests
  var first: int <- __data bytes
  __flush-output
  var start: int <- copy 0
  {
    break-if limit <= 0
    start <- milliseconds
  }
  {
    var left: int <- __time-left start, limit
    var status: int <- __raw-system-call __Sys-poll, first, asked, left, 0, 0
    loop-if status = __Error-interrupted
    break-if status >= 0
    return status
  }
  var ready: int <- copy 0
  {
    position <- decrement
    break-if position < 0
    var ready?: boolean <- __finish-watch &watches[position], &requests[position]
    ready <- add ready?
    loop
  }
  return ready
}

# Moves to `out` what has arrived, as far as there is room, and never waits. Returns the count, 0 at the end of the file,
# `Error-would-block` if nothing has arrived, `Error-no-space` if `out` is full, or another error.
fn receive-available in: (addr buffered-file), out: (addr stream byte) -> _/eax/must-use: int {
  var to: int, room: int <- __free-room out
  {
    break-if room != 0
    return Error-no-space
  }
  var count: int <- __receive in, to, room
  {
    break-if count <= 0
    var header: (addr __stream) <- copy out
    add-to header.write, count
  }
  return count
}

# Sends and consumes as much of the unread part of `in` as the file takes without waiting. Returns the count, which may
# be 0, or a negative error number. What was written to the file in any other way is flushed first, and that may wait.
fn send-available out: (addr buffered-file), in: (addr stream byte) -> _/eax/must-use: int {
  var from: int <- __unread in
  var size: int <- __unread-size in
  var count: int <- __send-some out, from, size
  {
    break-if count <= 0
    __consume in, count
  }
  return count
}

# The flags of send and recv.
const __Do-not-wait 0x40
const __Neither-wait-nor-signal 0x4040

# POLLERR, POLLHUP and POLLNVAL, which come unasked.
const __Ended-or-failed 0x38

# A pipe that has any room has this much.
const __Pipe-page 4096

# What is left of a limit in milliseconds that began at `start`; -1 stays -1.
fn __time-left start: int, limit: int -> _: int {
  {
    break-if limit <= 0
    var now: int <- milliseconds
    now <- subtract start
    subtract-from limit, now
    break-if limit >= 0
    return 0
  }
  return limit
}

fn __poll-requests count: int -> _: (addr array __poll-request) {
  var files: (addr __files) <- __files
  var requests: (addr array __poll-request) <- lookup files.requests
  {
    break-if requests = 0
    var room: int <- length requests
    break-if room < count
    return requests
  }
  populate &files.requests, count
  requests <- lookup files.requests
  return requests
}

# Returns whether the file is ready without asking the kernel.
fn __prepare-watch watch: (addr watch), request: (addr __poll-request) -> _: boolean {
  copy-to watch.can-read?, 0/false
  copy-to watch.can-write?, 0/false
  copy-to request.descriptor, __No-source
  copy-to request.events, 0
  var file: (addr buffered-file) <- lookup watch.file
  {
    break-if file = 0
    {
      break-unless watch.wants-to-read?
      or-with request.events, __Can-read
    }
    {
      break-unless watch.wants-to-write?
      or-with request.events, __Can-write
    }
    break-if request.events = 0
    # The other end may be waiting for what is in the buffer.
    __settle file
    var descriptor: int <- __descriptor file
    copy-to request.descriptor, descriptor
    {
      break-if descriptor >= 0
      __mark-ready watch, __Ended-or-failed
    }
    var size: int <- __read-ahead-size file
    break-if size = 0
    __mark-ready watch, __Can-read
  }
  var ready?: boolean <- __mark-ready watch, 0
  return ready?
}

fn __finish-watch watch: (addr watch), request: (addr __poll-request) -> _: boolean {
  var events: int <- copy request.events
  events <- shift-right 16
  var ready?: boolean <- __mark-ready watch, events
  return ready?
}

# Notes the events that the watch wants. Returns whether it has any by now.
fn __mark-ready watch: (addr watch), events: int -> _: boolean {
  {
    var ended: int <- copy events
    ended <- and __Ended-or-failed
    break-if ended = 0
    or-with events, __Can-read
    or-with events, __Can-write
  }
  {
    break-unless watch.wants-to-read?
    var readable: int <- copy events
    readable <- and __Can-read
    break-if readable = 0
    copy-to watch.can-read?, 1/true
  }
  {
    break-unless watch.wants-to-write?
    and-with events, __Can-write
    break-if events = 0
    copy-to watch.can-write?, 1/true
  }
  var ready?: boolean <- copy watch.can-read?
  ready? <- or watch.can-write?
  return ready?
}

# Whether a file is a socket that has not failed, once what was written to it has been sent.
fn __working-socket? file: (addr buffered-file) -> _: boolean {
  __settle file
  var details: (addr __file-details) <- __details file
  {
    break-if details = 0
    break-if details.kind != __Socket
    break-if details.status != 0
    return 1/true
  }
  return 0/false
}

# Whether a read or a write would wait.
fn __would-block? file: (addr buffered-file), event: int -> _: boolean {
  var descriptor: int <- __descriptor file
  var status: int <- file-status file
  {
    break-if descriptor < 0
    break-if status != 0
    var ready: int <- __poll-one descriptor, event, 0
    break-if ready > 0
    return 1/true
  }
  return 0/false
}

fn __receive in: (addr buffered-file), to: int, room: int -> _: int {
  var socket?: boolean <- __working-socket? in
  {
    var size: int <- __read-ahead-size in
    break-if size > 0
    {
      break-unless socket?
      var header: (addr __file) <- copy in
      var count: int <- __raw-system-call __Sys-recvfrom, header.source, to, room, __Do-not-wait, 0
      {
        break-if count = Error-would-block
        __note-read header, count
      }
      return count
    }
    var blocks?: boolean <- __would-block? in, __Can-read
    break-unless blocks?
    return Error-would-block
  }
  var count: int <- __read-some in, to, room
  {
    break-if count > 0
    count <- file-status in
  }
  return count
}

fn __send-some out: (addr buffered-file), from: int, size: int -> _: int {
  {
    var socket?: boolean <- __working-socket? out
    break-unless socket?
    var header: (addr __file) <- copy out
    var count: int <- __raw-system-call __Sys-sendto, header.source, from, size, __Neither-wait-nor-signal, 0
    {
      break-if count != Error-would-block
      return 0
    }
    __note-write header, count
    return count
  }
  {
    var blocks?: boolean <- __would-block? out, __Can-write
    break-unless blocks?
    return 0
  }
  var count: int <- __minimum size, __Pipe-page
  __write-to-file out, from, count
  __settle out
  var status: int <- file-status out
  {
    break-if status = 0
    return status
  }
  return count
}
