# Each test but the last ends in one kind of run-time error, at the line that says which.

type pair {
  first: int
  second: int
}

const Primes: (array int) {
  2 3 5
}

fn test-null {
  var nothing: (addr pair) <- copy 0
  increment nothing.second  #~ null address
}

fn test-stack {
  test-stack  #~ stack overflow
  count-event
}

fn test-large-frame {
  var large: (array byte 0x2000000)  #~ stack overflow
  var last: (addr byte) <- copy &large[5]
  print *last
}

fn test-division {
  var zero: int <- count-of-events
  var n: int <- copy 1
  n <- divide zero  #~ division by zero or overflow
}

fn test-table {
  overwrite Primes
}

fn overwrite numbers: (addr array int) {
  copy-to numbers[0], 1  #~ write to a table or to code
}

fn test-heap {
  var kept: (handle stream (handle array byte))
  {
    var bytes: (handle array byte)
    populate &bytes, 0x1000000  #~ out of memory
    write-to-stream &kept, &bytes
    loop
  }
}

fn test-bounds {
  var position: int <- count-of-events
  position <- add 3
  print Primes[position]  #~ index 3 is out of bounds
}

fn test-screen-that-claims-more-pixels {
  var screen: screen
  initialize-screen &screen, 1, 1, 1/true
  copy-to screen.height, 1000
  pixel &screen, 0, 9000, 1  #~ there are too few pixels
}

fn test-that-passes {
  check-ints-equal 1, 1, "one"
}
