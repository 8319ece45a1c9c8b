# Closing a file that is open both ways must not write back what was read ahead.

fn main -> _: int {
  var s: (stream byte 40)
  var text: (addr stream byte) <- address s
  write text, "hello\n"
  var status: int <- write-file "rw.txt", text, 0x1b6
  var file-storage: (handle buffered-file)
  var file-handle: (addr handle buffered-file) <- address file-storage
  open "rw.txt", 2/O_RDWR, file-handle
  var file: (addr buffered-file) <- lookup file-storage
  var first: byte <- read-byte-buffered file
  status <- close-file file
  var h: (handle array byte)
  var p: (addr handle array byte) <- address h
  status <- read-file "rw.txt", p
  var contents: (addr array byte) <- lookup h
  print-string 0/screen, contents
  return 0
}
