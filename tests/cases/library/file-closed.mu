# A closed file cannot be read.

fn main -> _: int {
  var storage: (handle buffered-file)
  var out: (addr handle buffered-file) <- address storage
  populate-buffered-file-containing "text", out
  var file: (addr buffered-file) <- lookup storage
  close-file file
  read-byte-buffered file  #~ abort the file is closed
  return 0
}
