# Reads whole files, and lists that name one file on each line. A file that cannot be read ends the program with a message.

fn read-or-fail name: (addr array byte), out: (addr handle array byte) {
  var status: int <- read-file name, out
  break-if status = 0
  fail-on-system-error name, status
}

fn put-file out: (addr byte-buffer), name: (addr array byte) {
  var storage: (handle array byte)
  var contents-handle: (addr handle array byte) <- address storage
  read-or-fail name, contents-handle
  var contents: (addr array byte) <- lookup storage
  put-string out, contents
}

fn open-list self: (addr file-list), name: (addr array byte) {
  var text: (addr handle array byte) <- get self, text
  read-or-fail name, text
}

# Makes the next line `self.name`, or returns false at the end.
fn next-in-list self: (addr file-list) -> _: boolean {
  var text: (addr array byte) <- lookup self.text
  var size: int <- length text
  {
    break-if self.next < size
    return 0/false
  }
  var name-size: int <- find-byte text, self.next, size, '\n'
  name-size <- subtract self.next
  var name-handle: (addr handle array byte) <- get self, name
  populate name-handle, name-size
  var name: (addr array byte) <- lookup self.name
  copy-range text, self.next, name, 0, name-size
  add-to self.next, name-size
  increment self.next
  return 1/true
}
