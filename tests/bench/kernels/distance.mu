# Finds the edit distance between pseudo-random texts, by dynamic programming over two rows.

const Size 2000

fn main -> _: int {
  var a: (array byte Size)
  var b: (array byte Size)
  var total: int <- copy 0
  var round: int <- copy 0
  {
    break-if round >= 20
    fill &a, round
    round <- increment
    fill &b, round
    var edits: int <- distance &a, &b
    total <- add edits
    loop
  }
  print total, "\n"
  return 0
}

fn fill text: (addr array byte), seed: int {
  var state: int <- copy seed
  var i: int <- copy 0
  {
    break-if i >= Size
    state <- multiply 0x19660d
    state <- add 0x3c6ef35f
    var top: int <- copy state
    top <- shift-right 30
    copy-byte-to text[i], top
    i <- increment
    loop
  }
}

fn smaller a: int, b: int -> _: int {
  {
    break-if a < b
    return b
  }
  return a
}

fn distance a: (addr array byte), b: (addr array byte) -> _: int {
  var rows: int <- length a
  var columns: int <- length b
  var width: int <- copy columns
  width <- increment
  var above-storage: (handle array int)
  var current-storage: (handle array int)
  populate &above-storage, width
  populate &current-storage, width
  var above: (addr array int) <- copy above-storage
  var current: (addr array int) <- copy current-storage
  var j: int <- copy 0
  {
    break-if j > columns
    copy-to above[j], j
    j <- increment
    loop
  }
  var i: int <- copy 0
  {
    break-if i >= rows
    var own: byte <- copy-byte a[i]
    i <- increment
    copy-to current[0], i
    j <- copy 0
    {
      break-if j >= columns
      var best: int <- copy above[j]
      {
        break-if own = b[j]
        best <- increment
      }
      var left: int <- copy current[j]
      j <- increment
      var nearer: int <- smaller left, above[j]
      nearer <- increment
      best <- smaller best, nearer
      copy-to current[j], best
      loop
    }
    var finished: (addr array int) <- copy current
    current <- copy above
    above <- copy finished
    loop
  }
  return above[columns]
}
