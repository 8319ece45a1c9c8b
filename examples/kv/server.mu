# Serves many clients at once. It never waits for one of them, and what it holds for them all has a limit.

type server {
  store: store
  # These two go together. The first watch is the listener's, and has no client.
  watches: (handle array watch)
  clients: (handle array client)
  client-count: int
  # The sum of the clients' `held`.
  held: int
}

type client {
  reader: reader
  replies: (handle stream byte)
  # It has sent all that it will, or all that will be answered.
  ended?: boolean
  # The bytes of its requests and replies, when they were last counted.
  held: int
}

const Most-clients 1000
const Most-held 0x1400000

# A client that leaves this much unread gets no more answers for now, and then only so much is read from it.
const Most-unsent 0x10000
const Most-unanswered 0x100000

# In milliseconds.
const For-ever -1
const Pause-after-failure 100

fn serve server: (addr server), listener: (handle buffered-file) {
  populate &server.watches, 4
  populate &server.clients, 4
  copy-handle listener, &server.watches[0].file
  var listening?: boolean <- copy 1/true
  {
    copy-to server.watches[0].wants-to-read?, listening?
    var limit: int <- copy For-ever
    {
      break-if listening?
      limit <- copy Pause-after-failure
    }
    wait-for-files server.watches, limit
    var number: int <- length server.clients
    {
      number <- decrement
      break-if number = 0
      attend server, number
      loop
    }
    listening? <- copy 1/true
    loop-unless server.watches[0].can-read?
    listening? <- admit server, listener
    loop
  }
}

# Takes the next connection. Returns false if the system cannot give it yet, as when there are too many files.
fn admit server: (addr server), listener: (addr buffered-file) -> _: boolean {
  var connection: (handle buffered-file)
  {
    var status: int <- accept-connection listener, 0/at-once, &connection
    break-if status = 0
    return 0/false
  }
  {
    break-if server.client-count < Most-clients
    print-to connection, "-ERR max number of clients reached\r\n"
    var ignored: int <- close-file connection
    return 1/true
  }
  increment server.client-count
  var number: int <- free-place server
  copy-handle connection, &server.watches[number].file
  copy-to server.watches[number].wants-to-read?, 1/true
  return 1/true
}

fn free-place server: (addr server) -> _: int {
  var count: int <- length server.watches
  var number: int <- copy 0
  {
    number <- increment
    break-if number = count
    var file: (addr buffered-file) <- copy server.watches[number].file
    loop-if file != 0
    return number
  }
  grow-array &server.watches
  grow-array &server.clients
  return number
}

# Does for a client whatever takes no waiting.
fn attend server: (addr server), number: int {
  var watch: (addr watch) <- copy &server.watches[number]
  var client: (addr client) <- copy &server.clients[number]
  {
    break-if watch.can-read?
    break-if watch.can-write?
    return
  }
  {
    break-unless watch.can-read?
    var count: int <- receive &client.reader, watch.file
    break-if count > 0
    break-if count = Error-would-block
    copy-to client.ended?, 1/true
  }
  var more?: boolean <- answer-requests &server.store, client
  var working?: boolean <- send-replies client, watch.file
  var unsent: int <- stream-size client.replies
  {
    {
      break-unless working?
      break-unless client.ended?
      break-if more?
      break-if unsent > 0
      working? <- copy 0/false
    }
    break-if working?
    dismiss server, number
    return
  }
  choose-events watch, client, more?
  recount server, client
  keep-within-limit server
}

# Returns true if it stopped because too many replies wait, and not for want of a request.
fn answer-requests store: (addr store), client: (addr client) -> _: boolean {
  var outcome: int <- copy Complete
  {
    var unsent: int <- stream-size client.replies
    {
      break-if unsent < Most-unsent
      return 1/true
    }
    outcome <- read-request &client.reader
    break-if outcome != Complete
    obey store, client.reader.arguments, &client.replies
    forget-request &client.reader
    loop
  }
  {
    break-if outcome != Malformed
    print-to &client.replies, "-ERR Protocol error\r\n"
    clear-object &client.reader
    copy-to client.ended?, 1/true
  }
  return 0/false
}

# Returns false if the connection has failed.
fn send-replies client: (addr client), connection: (addr buffered-file) -> _: boolean {
  var sent?: boolean <- stream-empty? client.replies
  {
    break-if sent?
    var count: int <- send-available connection, client.replies
    {
      break-if count >= 0
      return 0/false
    }
    sent? <- stream-empty? client.replies
    break-unless sent?
    clear-object &client.replies
  }
  return 1/true
}

fn choose-events watch: (addr watch), client: (addr client), more?: boolean {
  copy-to watch.wants-to-write?, more?
  {
    var unsent: int <- stream-size client.replies
    break-if unsent = 0
    copy-to watch.wants-to-write?, 1/true
  }
  copy-to watch.wants-to-read?, 0/false
  break-if client.ended?
  {
    break-unless more?
    var unanswered: int <- unread-size &client.reader
    break-if unanswered < Most-unanswered
    return
  }
  copy-to watch.wants-to-read?, 1/true
}

fn recount server: (addr server), client: (addr client) {
  var held: int <- stream-size client.replies
  held <- add client.reader.capacity
  held <- add client.reader.request-size
  subtract-from server.held, client.held
  add-to server.held, held
  copy-to client.held, held
}

# Whoever takes the most memory goes, so that the others can stay.
fn keep-within-limit server: (addr server) {
  break-if server.held <= Most-held
  var greediest: int <- copy 0
  var number: int <- length server.clients
  {
    number <- decrement
    break-if number = 0
    loop-if server.clients[number].held <= server.clients[greediest].held
    greediest <- copy number
    loop
  }
  dismiss server, greediest
  loop
}

fn dismiss server: (addr server), number: int {
  var ignored: int <- close-file server.watches[number].file
  subtract-from server.held, server.clients[number].held
  decrement server.client-count
  clear-object &server.watches[number]
  clear-object &server.clients[number]
}
