# Joins the segments into a file, and fills their holes.
#
# An error found here spans more than one line, and they are not found in the order of the source. So
# each is only noted, and the earliest is reported at the end of its round. The second round waits
# for the first to pass, because a mistake on some line could be the cause of anything in it.

fn link-program self: (addr assembler), image: (addr byte-buffer) {
  check-blocks-closed self
  generate-run-tests self
  leave-segment self
  var data: int <- find-segment self, "data"
  {
    break-if data = Not-found
    append-literals self, data
  }
  lay-out-segments self, image
  fill-holes self, image, data
  report-link-error self

  check-segments self
  var entry: int <- entry-address self
  report-link-error self
  finish-executable self, image, entry
}

fn find-segment self: (addr assembler), name: (addr array byte) -> _: int {
  var names: (addr name-table) <- get self, segment-names
  var number: int <- find-string names, name
  return number
}

fn fill-holes self: (addr assembler), image: (addr byte-buffer), data: int {
  var bytes: (addr array byte) <- lookup image.bytes
  var references: (addr array reference) <- lookup self.references
  var number: int <- copy 0
  {
    break-if number = self.reference-count
    var hole: (addr reference) <- index references, number
    number <- increment
    {
      break-if hole.meaning != Means-string
      fill-string-hole self, bytes, hole, data
    }
    {
      break-if hole.meaning != Means-label
      fill-label-hole self, bytes, hole
    }
    {
      break-if hole.meaning = Means-string
      break-if hole.meaning = Means-label
      fill-block-hole self, bytes, hole
    }
    loop
  }
}

fn fill-string-hole self: (addr assembler), image: (addr array byte), hole: (addr reference), data: int {
  break-if data = Not-found  # which the second round reports
  var segments: (addr array segment) <- lookup self.segments
  var number: int <- copy hole.segment
  var owner: (addr segment) <- index segments, number
  var offset: int <- copy owner.literals-offset
  offset <- add hole.value
  fill-hole self, image, hole, data, offset
}

fn fill-label-hole self: (addr assembler), image: (addr array byte), hole: (addr reference) {
  var labels: (addr array place) <- lookup self.labels
  var label: int <- copy hole.value
  var target: (addr place) <- index labels, label
  break-if target.definitions > 1  # which is the error to report
  {
    break-if target.definitions = 1
    note-label-error self, hole.position, "there is no such label", label
    return
  }
  fill-hole self, image, hole, target.segment, target.offset
}

fn fill-block-hole self: (addr assembler), image: (addr array byte), hole: (addr reference) {
  break-if self.unpaired-brace? != 0/false  # which is the error to report
  var edge: int <- copy hole.value
  {
    break-if edge != Not-found
    note-link-error self, hole.position, "this `loop` or `break` is in no block"
    return
  }
  var edges: (addr array place) <- lookup self.block-edges
  var target: (addr place) <- index edges, edge
  fill-hole self, image, hole, target.segment, target.offset
}

# Fills a hole with the address of an offset in a segment, or with the distance to it.
fn fill-hole self: (addr assembler), image: (addr array byte), reference: (addr reference), segment: int, offset: int {
  var hole: (addr reference) <- copy reference
  var segments: (addr array segment) <- lookup self.segments
  var number: int <- copy segment
  var value: int <- copy offset
  {
    break-if hole.use != Use-address
    var target: (addr segment) <- index segments, number
    value <- add target.address
  }
  {
    break-if hole.use != Use-distance
    value <- subtract hole.offset
    value <- subtract hole.size
    check-jump self, hole, segment, value
  }
  number <- copy hole.segment
  var owner: (addr segment) <- index segments, number
  var start: int <- copy owner.file-offset
  start <- add hole.offset
  store-little-endian image, start, value, hole.size
}

fn check-jump self: (addr assembler), hole: (addr reference), segment: int, distance: int {
  {
    break-if segment = self.code-segment
    note-link-error self, hole.position, "the target is data, so it cannot be run"
    return
  }
  break-if hole.size != 1
  {
    break-if distance < -0x80
    break-if distance > 0x7f
    return
  }
  note-link-error self, hole.position, "the target is too far for /disp8; use /disp32"
}

fn entry-address self: (addr assembler) -> _: int {
  var label: int <- intern-label-string self, "Entry"
  var labels: (addr array place) <- lookup self.labels
  var entry: (addr place) <- index labels, label
  {
    break-if entry.definitions != 0
    note-link-error self, 0, "the program has no `Entry` label"
    return 0
  }
  {
    break-if entry.segment = self.code-segment
    note-link-error self, entry.position, "`Entry` is data, so it cannot be run"
  }
  var segments: (addr array segment) <- lookup self.segments
  var number: int <- copy entry.segment
  var code: (addr segment) <- index segments, number
  var result: int <- copy code.address
  result <- add entry.offset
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
