# Reads whole files, and lists that name one file on each line. A file that cannot be read ends the program with a message.

fn read-or-fail name: (addr array byte), out: (addr handle array byte) {
  var status: int <- read-file name, out
  break-if status = 0
  fail-on-system-error name, status
}

fn put-file out: (addr byte-buffer), name: (addr array byte) {
  var storage: (handle array byte)
  read-or-fail name, &storage
  put-string out, storage
}

fn open-list self: (addr file-list), name: (addr array byte) {
  read-or-fail name, &self.text
}

# Makes the next line `self.name`, or returns false at the end.
fn next-in-list self: (addr file-list) -> _: boolean {
  var text: (addr array byte) <- copy self.text
  var size: int <- length text
  {
    break-if self.next < size
    return 0/false
  }
  var name-size: int <- find-byte text, self.next, size, '\n'
  name-size <- subtract self.next
  populate &self.name, name-size
  copy-range text, self.next, self.name, 0, name-size
  add-to self.next, name-size
  increment self.next
  return 1/true
}
