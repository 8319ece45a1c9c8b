# A file larger than any buffer is written and read back whole.

fn main -> _: int {
  var storage: (handle stream byte)
  var growing: (addr handle stream byte) <- address storage
  var n: int <- copy 0
  {
    reserve-stream growing, 12
    var text: (addr stream byte) <- lookup storage
    write-int32-decimal text, n
    n <- increment
    loop-if n < 20000
  }
  var text: (addr stream byte) <- lookup storage
  write-file "numbers", text, 0x1b6
  var copy-storage: (handle array byte)
  var out: (addr handle array byte) <- address copy-storage
  read-file "numbers", out
  var contents: (addr array byte) <- lookup copy-storage
  var size: int <- length contents
  print-int32-decimal 0/screen, size
  var equal?: boolean <- stream-data-equal? text, contents
  {
    break-if equal? = 0/false
    print-string 0/screen, " equal bytes\n"
  }
  return 0
}
