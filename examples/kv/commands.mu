# The commands, with the replies that Redis gives.

const Command-names: (array addr array byte) {
  "PING" "SET" "GET" "DEL" "INCR" "SAVE"
}

const Ping 0
const Set 1
const Get 2
const Del 3
const Incr 4
const Save 5
const Unknown -1

# How many arguments each takes, its name included.
const Fewest-arguments: (array int) {
  1 3 2 2 2 1
}

const Most-arguments: (array int) {
  2 3 2 0x7fffffff 2 1
}

fn obey store: (addr store), arguments: (addr stream (handle array byte)), out: (addr handle stream byte) {
  var command: int <- find-command arguments[0]
  var count: int <- length arguments
  {
    break-if command != Unknown
    print-to out, "-ERR unknown command\r\n"
    return
  }
  {
    {
      break-if count < Fewest-arguments[command]
      break-if count > Most-arguments[command]
      run store, command, arguments, out
      return
    }
    print-to out, "-ERR wrong number of arguments for '", Command-names[command], "' command\r\n"
  }
}

fn find-command word: (addr array byte) -> _: int {
  var command: int <- length Command-names
  {
    command <- decrement
    break-if command = Unknown
    var same?: boolean <- spells? word, Command-names[command]
    loop-unless same?
  }
  return command
}

const Lower-case-bit 0x20

# Whether a word is `capitals`, in either case.
fn spells? word: (addr array byte), capitals: (addr array byte) -> _: boolean {
  var position: int <- length word
  var size: int <- length capitals
  same: {
    break-if position != size
    {
      position <- decrement
      break-if position < 0
      var letter: byte <- copy-byte word[position]
      loop-if letter = capitals[position]
      letter <- xor Lower-case-bit
      loop-if letter = capitals[position]
      break same
    }
    return 1/true
  }
  return 0/false
}

fn run store: (addr store), command: int, arguments: (addr stream (handle array byte)), out: (addr handle stream byte) {
  {
    break-if command != Ping
    ping arguments, out
  }
  {
    break-if command != Set
    put-value store, arguments[1], arguments[2]
    print-to out, "+OK\r\n"
  }
  {
    break-if command != Get
    get-key store, arguments[1], out
  }
  {
    break-if command != Del
    delete-keys store, arguments, out
  }
  {
    break-if command != Incr
    increment-key store, arguments[1], out
  }
  break-if command != Save
  var status: int <- save store
  {
    break-if status != 0
    print-to out, "+OK\r\n"
    return
  }
  var words: (stream byte 40)
  write-system-error &words, status
  print-to out, "-ERR cannot save: ", words, "\r\n"
}

fn ping arguments: (addr stream (handle array byte)), out: (addr handle stream byte) {
  var count: int <- length arguments
  {
    break-if count = 1
    write-bulk out, arguments[1]
    return
  }
  print-to out, "+PONG\r\n"
}

fn get-key store: (addr store), key: (addr array byte), out: (addr handle stream byte) {
  var value: (handle array byte)
  var found?: boolean <- find-value store, key, &value
  {
    break-if found?
    print-to out, "$-1\r\n"
    return
  }
  write-bulk out, value
}

fn delete-keys store: (addr store), arguments: (addr stream (handle array byte)), out: (addr handle stream byte) {
  var before: int <- string-map-size &store.positions
  var number: int <- length arguments
  {
    number <- decrement
    remove-key store, arguments[number]
    loop-if number > 1
  }
  var after: int <- string-map-size &store.positions
  before <- subtract after
  print-to out, ":", before, "\r\n"
}

const Longest-integer 20

# The store holds a SET for each key, and that must not be too large a request to load.
const Longest-counter-key 0x1000000

fn increment-key store: (addr store), key: (addr array byte), out: (addr handle stream byte) {
  {
    var size: int <- length key
    break-if size <= Longest-counter-key
    print-to out, "-ERR key is too long\r\n"
    return
  }
  var n: long-int
  var value: (handle array byte)
  {
    var found?: boolean <- find-value store, key, &value
    break-unless found?
    var valid?: boolean <- parse-long-int value, &n
    break-if valid?
    print-to out, "-ERR value is not an integer or out of range\r\n"
    return
  }
  {
    break-if n.high != 0x7fffffff
    break-if n.low != -1
    print-to out, "-ERR increment or decrement would overflow\r\n"
    return
  }
  add-to-long-int &n, 1
  var digits: (stream byte Longest-integer)
  write-long-int &digits, &n
  stream-to-array &digits, &value
  put-value store, key, value
  print-to out, ":", value, "\r\n"
}

# As in Redis, the text must be just how its number is written. That also rules out one that wrapped around.
fn parse-long-int text: (addr array byte), out: (addr long-int) -> _: boolean {
  var size: int <- length text
  var position: int <- copy 0
  {
    break-if position = size
    break-if position = Longest-integer
    var letter: byte <- copy-byte text[position]
    position <- increment
    loop-if letter = '-'
    var digit: int <- copy letter
    digit <- subtract '0'
    {
      break-if text[0] != '-'
      digit <- negate
    }
    var low: int, carry: int <- multiply-wide out.low, 10
    var high: int <- copy out.high
    high <- multiply 10
    high <- add carry
    copy-to out.low, low
    copy-to out.high, high
    add-to-long-int out, digit
    loop
  }
  var digits: (stream byte Longest-integer)
  write-long-int &digits, out
  var same?: boolean <- stream-data-equal? &digits, text
  return same?
}
