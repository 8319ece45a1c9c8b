# TCP over IPv4.
#
# An address is four numbers with dots, as in `127.0.0.1`; anything else is `Error-invalid-argument`. A connection is a
# buffered file that goes both ways, and a read from it first flushes what was written. Close it with `close-file`.

# Listens for connections on a port; 0 lets the system choose one. With `127.0.0.1` only this machine can connect.
fn listen-on host: (addr array byte), port: int, out: (addr handle buffered-file) -> _/eax/must-use: int {
  var __socket-address: __socket-address
  var place: (addr __socket-address) <- copy &__socket-address
  var descriptor: int <- __open-socket host, port, __Never-blocks, place
  {
    break-if descriptor >= 0
    return descriptor
  }
  # A server that is started again need not wait for the last one's connections to die away.
  __enable-option descriptor, 1/SOL_SOCKET, 2/SO_REUSEADDR
  var request: int <- copy place
  var status: int <- __system-call __Sys-bind, descriptor, request, __Socket-address-size
  {
    break-if status != 0
    status <- __system-call __Sys-listen, descriptor, __Most-waiting-connections, 0
  }
  status <- __adopt-socket descriptor, status, out
  return status
}

# Takes the next connection, waiting at most `limit` milliseconds for one, or for ever if that is -1.
# If none comes, returns `Error-would-block`.
fn accept-connection listener: (addr buffered-file), limit: int, out: (addr handle buffered-file) -> _/eax/must-use: int {
  var source: int <- __descriptor listener
  __flush-output
  var start: int <- milliseconds
  var descriptor: int <- copy 0
  {
    descriptor <- __raw-system-call __Sys-accept4, source, 0, 0, __Close-on-exec, 0
    loop-if descriptor = __Error-connection-aborted
    break-if descriptor != Error-would-block
    var left: int <- __time-left start, limit
    break-if left = 0
    __poll-one source, __Can-read, left
    loop
  }
  descriptor <- __above-standard descriptor
  {
    break-if descriptor >= 0
    return descriptor
  }
  var status: int <- __adopt-socket descriptor, 0, out
  return status
}

# Connects to a port.
fn connect-to host: (addr array byte), port: int, out: (addr handle buffered-file) -> _/eax/must-use: int {
  var __socket-address: __socket-address
  var place: (addr __socket-address) <- copy &__socket-address
  var descriptor: int <- __open-socket host, port, 0, place
  {
    break-if descriptor >= 0
    return descriptor
  }
  var request: int <- copy place
  var status: int <- __system-call __Sys-connect, descriptor, request, __Socket-address-size
  status <- __adopt-socket descriptor, status, out
  return status
}

# The port of this end of a listener or a connection, or a negative error number.
fn local-port socket: (addr buffered-file) -> _: int {
  var __socket-address: __socket-address
  var place: (addr __socket-address) <- copy &__socket-address
  var answer: int <- copy place
  var size: int
  copy-to size, __Socket-address-size
  var size-address: (addr int) <- copy &size
  var room: int <- copy size-address
  var descriptor: int <- __descriptor socket
  var port: int <- __system-call __Sys-getsockname, descriptor, answer, room
  {
    break-if port < 0
    shift-right place.family-and-port, 16
    port <- __swap-pair place.family-and-port
  }
  return port
}

# Flushes a connection and tells the other end that no more is coming. It can still be read.
fn finish-sending socket: (addr buffered-file) -> _/eax/must-use: int {
  __settle socket
  var status: int <- file-status socket
  {
    break-if status != 0
    var descriptor: int <- __descriptor socket
    status <- __system-call __Sys-shutdown, descriptor, 1/SHUT_WR, 0
  }
  return status
}

# The kernel's struct sockaddr_in. The port and the host have their highest byte first.
type __socket-address {
  family-and-port: int
  host: int
  padding: __two-words
}

const __Socket-address-size 16
const __Internet 2
const __Never-blocks 0x800
const __Most-waiting-connections 4096
const __Error-connection-aborted -103

fn __swap-pair n: int -> _: int {
  var swapped: int <- copy n
  swapped <- and 0xff
  swapped <- shift-left 8
  shift-right n, 8
  swapped <- or n
  return swapped
}

# Fills in `place`, and returns a descriptor or a negative error number.
fn __open-socket host: (addr array byte), port: int, flags: int, place: (addr __socket-address) -> _: int {
  {
    break-if port u> 0xffff
    var number: int, valid?: boolean <- __parse-host host
    break-unless valid?
    copy-to place.host, number
    var swapped: int <- __swap-pair port
    swapped <- shift-left 16
    swapped <- or __Internet
    copy-to place.family-and-port, swapped
    or-with flags, __Close-on-exec
    or-with flags, 1/SOCK_STREAM
    var descriptor: int <- __system-call __Sys-socket, __Internet, flags, 0
    descriptor <- __above-standard descriptor
    return descriptor
  }
  return Error-invalid-argument
}

# As inet_pton does, this refuses a leading zero, which other parsers take for octal.
fn __parse-host text: (addr array byte) -> _: int, _: boolean {
  var start: int <- __data text
  var end: int <- __end text
  var host: int <- copy 0
  var shift: int <- copy 0
  {
    var dot: int <- __skip-not-matching start, end, '.'
    var part: int, valid?: boolean <- __parse-digits start, dot, 10, 0xff
    break-unless valid?
    var size: int <- decimal-size part
    size <- add start
    break-if size != dot
    part <- shift-left shift
    host <- or part
    shift <- add 8
    start <- copy dot
    start <- increment
    {
      break-if dot != end
      break-if shift != 32
      return host, 1/true
    }
    loop-if dot != end
  }
  return 0, 0/false
}

fn __enable-option descriptor: int, level: int, option: int {
  var value: int
  copy-to value, 1
  var value-address: (addr int) <- copy &value
  var request: int <- copy value-address
  __raw-system-call __Sys-setsockopt, descriptor, level, option, request, 4
}

# Makes a file of a socket if `status` is 0, and otherwise closes it.
fn __adopt-socket descriptor: int, status: int, out: (addr handle buffered-file) -> _: int {
  {
    break-if status = 0
    __close descriptor
    return status
  }
  # The buffer gathers small writes already, so the kernel need not wait for more.
  __enable-option descriptor, 6/IPPROTO_TCP, 1/TCP_NODELAY
  __new-file __Socket, descriptor, __Reads-and-writes, __Small-area, out
  return 0
}
