# A key-value server that speaks Redis's protocol, to this machine only.
#
#   mu run -O examples/kv/*.mu -- PORT STORE
#
# It has PING, SET, GET, DEL, INCR and SAVE. SAVE replaces the file STORE, which the next start loads.
# With a PORT of 0 the system chooses one.

const Highest-port 0xffff

fn main args: (addr array addr array byte) -> _: int {
  var port: int <- copy -1
  {
    var count: int <- length args
    break-if count != 3
    var number: int, valid?: boolean <- parse-int args[1]
    break-unless valid?
    port <- copy number
  }
  {
    break-if port u<= Highest-port
    eprint "usage: kv PORT STORE\n"
    return 2
  }
  var server: server
  copy-array-object args[2], &server.store.file-name
  load &server.store
  var listener: (handle buffered-file)
  var status: int <- listen-on "127.0.0.1", port, &listener
  {
    break-if status = 0
    fail-with-status args[1], status
  }
  port <- local-port listener
  print "kv: listening on port ", port, "\n"
  serve &server, listener
  return 0
}

fn fail-with-status subject: (addr array byte), status: int {
  var words: (stream byte 40)
  write-system-error &words, status
  var problem: (handle array byte)
  stream-to-array &words, &problem
  fail subject, problem
}

fn fail subject: (addr array byte), problem: (addr array byte) {
  eprint "kv: "
  eprint-safely subject
  eprint ": ", problem, "\n"
  exit 1
}
