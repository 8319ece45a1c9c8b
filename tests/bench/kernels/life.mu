# Plays Conway's Game of Life on a grid whose edges wrap around.

const Side 100
const Cells 10000

type grid {
  side: int
  cells: (handle array byte)
}

fn main -> _: int {
  var now: grid
  var next: grid
  initialize &now
  initialize &next
  var total: int <- copy 0
  var generation: int <- copy 0
  {
    break-if generation >= 1000
    var alive: int <- step &now, &next
    total <- add alive
    alive <- step &next, &now
    total <- add alive
    generation <- add 2
    loop
  }
  print total, "\n"
  return 0
}

fn initialize self: (addr grid) {
  copy-to self.side, Side
  populate &self.cells, Cells
  var state: int <- copy 1
  var i: int <- copy 0
  {
    break-if i >= Cells
    state <- multiply 0x19660d
    state <- add 0x3c6ef35f
    var top: int <- copy state
    top <- shift-right 31
    copy-byte-to self.cells[i], top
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
  return self.cells[position]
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
  var cells: (addr array byte) <- copy next.cells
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
      copy-byte-to cells[position], alive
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
