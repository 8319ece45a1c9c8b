# Text written to a file that is open for reading is a failure that close-file returns.

fn main -> _: int {
  var s: (stream byte 40)
  var text: (addr stream byte) <- address s
  write text, "hello\n"
  var status: int <- write-file "ro.txt", text, 0x1b6
  var file-storage: (handle buffered-file)
  var file-handle: (addr handle buffered-file) <- address file-storage
  status <- open-file "ro.txt", file-handle
  var file: (addr buffered-file) <- lookup file-storage
  write-buffered file, "lost"
  status <- close-file file
  print-int32-decimal 0/screen, status
  return 0
}
