# What the line reader fetched ahead is not lost to the other readers of standard input.

fn main -> _: int {
  var storage: (stream byte 32)
  var line: (addr stream byte) <- address storage
  read-line-from-real-keyboard line
  print-stream 0/screen, line
  var key: code-point-utf8 <- read-key-from-real-keyboard
  print-code-point-utf8 0/screen, key
  var rest-storage: (handle array byte)
  var out: (addr handle array byte) <- address rest-storage
  read-stdin out
  var rest: (addr array byte) <- lookup rest-storage
  print-string 0/screen, "|"
  print-string 0/screen, rest
  return 0
}
