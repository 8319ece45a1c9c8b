# Joins the segments into a file.
#
# An error found here spans more than one line, and they are not found in the order of the source. So
# each is only noted, and the earliest is reported at the end of its round. The second round waits
# for the first to pass, because a mistake on some line could be the cause of anything in it.

fn link-program self: (addr assembler), image: (addr byte-buffer) {
  check-blocks-closed self
  generate-run-tests self
  leave-segment self
  lay-out-segments self
  fill-holes self
  report-link-error self

  check-segments self
  var entry: int <- entry-address self
  report-link-error self
  put-segments self, image
  finish-executable self, image, entry
}

fn find-segment self: (addr assembler), name: (addr array byte) -> _: int {
  var names: (addr name-table) <- get self, segment-names
  var number: int <- find-string names, name
  return number
}

fn entry-address self: (addr assembler) -> _: int {
  var label: int <- intern-label-string self, "Entry"
  var labels: (addr array place) <- lookup self.labels
  var entry: (addr place) <- index labels, label
  {
    break-if entry.defined? != 0/false
    note-link-error self, 0, "the program has no `Entry` label"
    return 0
  }
  {
    var runnable?: boolean <- segment-runnable? self, entry.segment
    break-if runnable? != 0/false
    note-link-error self, entry.position, "`Entry` is data, so it cannot be run"
  }
  var result: int <- address-of self, entry.segment, entry.offset
  return result
}

# Keeps an error if it is the earliest so far, and returns whether it did.
fn note-link-error self: (addr assembler), position: int, message: (addr array byte) -> _: boolean {
  var error: (addr byte-buffer) <- get self, link-error
  {
    break-if error.size = 0
    break-if position < self.link-error-position
    return 0/false
  }
  copy-to self.link-error-position, position
  copy-to error.size, 0
  put-string error, message
  return 1/true
}

fn note-label-error self: (addr assembler), position: int, message: (addr array byte), label: int {
  var kept?: boolean <- note-link-error self, position, message
  break-if kept? = 0/false
  var error: (addr byte-buffer) <- get self, link-error
  var names: (addr name-table) <- get self, label-names
  put-string error, ": `"
  put-name error, names, label
  put-string error, "`"
}

fn report-link-error self: (addr assembler) {
  var error: (addr byte-buffer) <- get self, link-error
  break-if error.size = 0
  var storage: (handle array byte)
  var message-handle: (addr handle array byte) <- address storage
  buffer-to-string error, message-handle
  var message: (addr array byte) <- lookup storage
  refuse-at self, self.link-error-position, message
}
