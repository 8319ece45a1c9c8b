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
  var number: int <- find-string &self.segment-names, name
  return number
}

fn entry-address self: (addr assembler) -> _: int {
  var label: int <- intern-label-string self, "Entry"
  var entry: (addr place) <- copy &self.labels[label]
  {
    break-if entry.defined?
    note-link-error self, 0, "the program has no `Entry` label"
    return 0
  }
  {
    var runnable?: boolean <- segment-runnable? self, entry.segment
    break-if runnable?
    note-link-error self, entry.position, "`Entry` is data, so it cannot be run"
  }
  var result: int <- address-of self, entry.segment, entry.offset
  return result
}

# Keeps an error if it is the earliest so far, and returns whether it did.
fn note-link-error self: (addr assembler), position: int, message: (addr array byte) -> _: boolean {
  {
    break-if self.link-error.size = 0
    break-if position < self.link-error-position
    return 0/false
  }
  copy-to self.link-error-position, position
  copy-to self.link-error.size, 0
  put-string &self.link-error, message
  return 1/true
}

fn note-label-error self: (addr assembler), position: int, message: (addr array byte), label: int {
  var kept?: boolean <- note-link-error self, position, message
  break-unless kept?
  put-string &self.link-error, ": `"
  put-name &self.link-error, &self.label-names, label
  put-string &self.link-error, "`"
}

fn report-link-error self: (addr assembler) {
  break-if self.link-error.size = 0
  var storage: (handle array byte)
  buffer-to-string &self.link-error, &storage
  refuse-at self, self.link-error-position, storage
}
