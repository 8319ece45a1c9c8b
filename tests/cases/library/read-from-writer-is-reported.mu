# A read from a file that is open for writing is a failure, and does not eat what waits to be written.

fn main -> _: int {
  var storage: (handle buffered-file)
  var out: (addr handle buffered-file) <- address storage
  var status: int <- create-file "out.txt", out
  var file: (addr buffered-file) <- lookup storage
  write-buffered file, "abc"
  var letter: byte <- read-byte-buffered file
  print-int32-decimal 0/screen, letter
  status <- close-file file
  print-int32-decimal 0/screen, status
  var contents: (handle array byte)
  var contents-handle: (addr handle array byte) <- address contents
  status <- read-file "out.txt", contents-handle
  var text: (addr array byte) <- lookup contents
  print-string 0/screen, text
  return 0
}
