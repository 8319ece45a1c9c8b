# Each part of docs/bootstrap-subset.md. The seed's compiler must take this program too.

const Count 3
const Letter 'q'
const Greeting "a \"#1\", (b)/c.\x21\n"

type pair {
  left: int
  right: int
}

type node {
  span: pair
  next: (handle node)
}

fn main -> _: int {
  print-string 0/screen, Greeting
  literals
  arithmetic
  records
  containers
  branches
  return 0
}

fn show n: int {
  print-int32-decimal 0/screen, n
  print-string 0/screen, "\n"
}

fn literals {
  show Letter
  show ' '
  show '\n'
  show '\''
  show '#'
  show -0xFf
  show 76/decimal
}

fn arithmetic {
  var n: int <- copy -47
  var m: int <- copy n
  n <- divide 5
  m <- remainder 5
  show n
  show m
  n <- multiply m
  n <- shift-left Count
  n <- xor 0xff
  n <- or 0x100
  n <- and -2
  show n
  var cell: int
  subtract-from cell, n
  var places: int <- copy 2
  shift-right-signed cell, places
  show cell
  shift-right cell, 28
  not cell
  negate cell
  decrement cell
  show cell
  n, m <- swap n, m
  var n: int, m: int <- swap m, n
  show n
  show m
}

fn swap first: int, second: int -> _: int, _: int {
  return second, first
}

fn width before: int, span: (addr pair), after: int -> _: int {
  var n: int <- copy span.right
  n <- subtract span.left
  n <- multiply before
  n <- add after
  return n
}

fn records {
  var first: node
  copy-to first.span.left, 4
  copy-to first.span.right, 9
  var link: (addr handle node) <- get first, next
  allocate link
  var second: (addr node) <- lookup first.next
  var from: (addr pair) <- address first.span
  var to: (addr pair) <- get second, span
  copy-object from, to
  clear-object from
  add-to to.right, 10
  show first.span.right
  var n: int <- width 100, to, 7
  show n
}

fn containers {
  var spans: (array pair Count)
  var count: int <- length spans
  show count
  count <- decrement
  var last: (addr pair) <- index spans, count
  copy-to last.right, 21
  var queue-storage: (stream pair 2)
  var queue: (addr stream pair) <- address queue-storage
  write-to-stream queue, last
  var first: (addr pair) <- index spans, 0
  read-from-stream queue, first
  show first.right
  var text-storage: (handle array byte)
  var text-handle: (addr handle array byte) <- address text-storage
  populate text-handle, 2
  var text: (addr array byte) <- lookup *text-handle
  var place: (addr byte) <- index text, 1
  copy-byte-to *place, '\n'
  place <- index text, 0
  copy-byte-to *place, Letter
  print-string 0/screen, text
  var letter: byte <- copy-byte *place
  show letter
}

fn branches {
  var row: int <- copy 0
  $rows: {
    var fresh: int
    increment fresh
    row <- add fresh
    {
      loop-if row < 3, $rows
      break-if row >= 5, $rows
      show row
    }
    loop
  }
  compare row, -1
  var kept: int
  {
    break-if-addr>=
    show 1
  }
  compare row, -1
  {
    break-if->=
    show 2
  }
}
