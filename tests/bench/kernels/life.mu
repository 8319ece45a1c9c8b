# Plays Conway's Game of Life on a grid whose edges wrap around.

const Side 100
const Cells 10000

type grid {
  side: int
  cells: (handle array byte)
}

fn main -> _: int {
  var first: grid
  var second: grid
  var now: (addr grid) <- address first
  var next: (addr grid) <- address second
  initialize now
  initialize next
  var total: int <- copy 0
  var generation: int <- copy 0
  {
    break-if generation >= 1000
    var alive: int <- step now, next
    total <- add alive
    alive <- step next, now
    total <- add alive
    generation <- add 2
    loop
  }
  print-int32-decimal 0/screen, total
  print-string 0/screen, "\n"
  return 0
}

fn initialize self: (addr grid) {
  copy-to self.side, Side
  var storage: (addr handle array byte) <- get self, cells
  populate storage, Cells
  var cells: (addr array byte) <- lookup self.cells
  var state: int <- copy 1
  var i: int <- copy 0
  {
    break-if i >= Cells
    state <- multiply 0x19660d
    state <- add 0x3c6ef35f
    var top: int <- copy state
    top <- shift-right 31
    var alive: byte <- copy-byte top
    var cell: (addr byte) <- index cells, i
    copy-byte-to *cell, alive
    i <- increment
    loop
  }
}

fn wrap n: int, side: int -> _: int {
  var wrapped: int <- copy n
  {
    break-if wrapped >= 0
    wrapped <- add side
  }
  {
    break-if wrapped < side
    wrapped <- subtract side
  }
  return wrapped
}

fn cell-at self: (addr grid), row: int, column: int -> _: int {
  var position: int <- wrap row, self.side
  position <- multiply self.side
  var across: int <- wrap column, self.side
  position <- add across
  var cells: (addr array byte) <- lookup self.cells
  var cell: (addr byte) <- index cells, position
  var alive: byte <- copy-byte *cell
  return alive
}

# The living cells in a square of nine.
fn population self: (addr grid), row: int, column: int -> _: int {
  var count: int <- copy 0
  var down: int <- copy -1
  {
    break-if down > 1
    var right: int <- copy -1
    {
      break-if right > 1
      var y: int <- copy row
      y <- add down
      var x: int <- copy column
      x <- add right
      var alive: int <- cell-at self, y, x
      count <- add alive
      right <- increment
      loop
    }
    down <- increment
    loop
  }
  return count
}

fn step now: (addr grid), next: (addr grid) -> _: int {
  var cells: (addr array byte) <- lookup next.cells
  var total: int <- copy 0
  var position: int <- copy 0
  var row: int <- copy 0
  {
    break-if row >= now.side
    var column: int <- copy 0
    {
      break-if column >= now.side
      var count: int <- population now, row, column
      var alive: int <- cell-at now, row, column
      {
        break-if count = 4
        alive <- copy 0
        break-if count != 3
        alive <- copy 1
      }
      var low: byte <- copy-byte alive
      var cell: (addr byte) <- index cells, position
      copy-byte-to *cell, low
      total <- add alive
      position <- increment
      column <- increment
      loop
    }
    row <- increment
    loop
  }
  return total
}
