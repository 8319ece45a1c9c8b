# Under a 32 MB limit: maps that were large, closed files and streams that have moved take no more than they hold.

const Map-count 12

fn main -> _: int {
  var maps: (array string-map Map-count)
  var number: int <- copy 0
  {
    fill-and-empty &maps[number]
    number <- increment
    loop-if number < Map-count
  }
  var files: (array (handle buffered-file) Map-count)
  {
    number <- decrement
    write-and-close &files[number]
    loop-if number > 0
  }
  var value: int, found?: boolean <- string-map-get &maps[0], "0"
  print value, " ", found?, "\n"
  return 0
}

fn fill-and-empty map: (addr string-map) {
  var key: (handle array byte)
  var n: int <- copy 0
  {
    name n, &key
    string-map-put map, key, 7
    n <- increment
    loop-if n < 100000
  }
  {
    n <- decrement
    name n, &key
    string-map-remove map, key
    loop-if n > 1
  }
}

fn name n: int, out: (addr handle array byte) {
  var text: (handle stream byte)
  print-to &text, n
  stream-to-array text, out
}

fn write-and-close file: (addr handle buffered-file) {
  new-buffered-file file
  var lines: int <- copy 100000
  {
    print-to *file, "a line of thirty-two bytes here\n"
    lines <- decrement
    loop-if lines > 0
  }
  var status: int <- close-file *file
}
