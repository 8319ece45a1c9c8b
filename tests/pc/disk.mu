# Prints the first line of the data disk, and stores it again at the start of sector 300, which no one transfer reaches.

const Sectors 301

fn main screen: (addr screen), keyboard: (addr keyboard), disk: (addr disk) {
  var contents: (stream byte 0x40000)
  load-sectors disk, 0, Sectors, &contents
  var line: (stream byte 64)
  read-line &contents, &line
  print line
  truncate-stream &contents, 0x25800/sector-300
  rewind-stream &contents
  write-stream &contents, &line
  store-sectors disk, 0, Sectors, &contents
}
