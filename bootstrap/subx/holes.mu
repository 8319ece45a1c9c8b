# Fills the holes in the segments, once each has its address.

fn fill-holes self: (addr assembler) {
  var references: (addr array reference) <- lookup self.references
  var number: int <- copy 0
  {
    break-if number = self.reference-count
    var hole: (addr reference) <- index references, number
    number <- increment
    fill-hole self, hole
    loop
  }
}

fn fill-hole self: (addr assembler), hole: (addr reference) {
  {
    break-if hole.meaning != Means-label
    fill-label-hole self, hole, hole.value
    return
  }
  {
    break-if hole.meaning != Means-sum
    fill-sum-hole self, hole
    return
  }
  {
    break-if hole.meaning != Means-string
    var segments: (addr array segment) <- lookup self.segments
    var number: int <- copy hole.segment
    var owner: (addr segment) <- index segments, number
    var target: int <- copy owner.literals-address
    target <- add hole.value
    fill-with-address self, hole, target
    return
  }
  fill-block-hole self, hole
}

fn fill-label-hole self: (addr assembler), hole: (addr reference), named: int {
  var label: int <- label-seen-from self, named, hole.function
  var labels: (addr array place) <- lookup self.labels
  var at: int <- copy named
  var target: (addr place) <- index labels, at
  break-if target.repeated? != 0/false  # which is the error to report
  target <- index labels, label
  {
    break-if target.defined? != 0/false
    note-label-error self, hole.position, "there is no such label here", named
    return
  }
  fill-with-place self, hole, target
}

fn fill-block-hole self: (addr assembler), hole: (addr reference) {
  break-if self.unpaired-brace? != 0/false  # which is the error to report
  var edge: int <- copy hole.value
  {
    break-if edge != Not-found
    note-link-error self, hole.position, "this `loop` or `break` is in no block"
    return
  }
  var edges: (addr array place) <- lookup self.block-edges
  var target: (addr place) <- index edges, edge
  fill-with-place self, hole, target
}

fn fill-sum-hole self: (addr assembler), hole: (addr reference) {
  var ranges: (addr int-vector) <- get self, sum-ranges
  var start: int, end: int <- range-at ranges, hole.value
  var label: int <- intern-label self, start, end
  var labels: (addr array place) <- lookup self.labels
  var namesake: (addr place) <- index labels, label
  {
    break-if namesake.defined? = 0/false
    fill-label-hole self, hole, label
    return
  }
  var reader-storage: sum-reader
  var reader: (addr sum-reader) <- address reader-storage
  copy-to reader.time, While-linking
  copy-to reader.line, hole.position
  copy-to reader.function, hole.function
  var storage: wide
  var total: (addr wide) <- address storage
  evaluate self, reader, start, end, total
  break-if reader.failed? != 0/false
  fill-with-total self, hole, total
}

fn fill-with-place self: (addr assembler), hole: (addr reference), target: (addr place) {
  {
    break-if hole.use != Use-distance
    var runnable?: boolean <- segment-runnable? self, target.segment
    break-if runnable? != 0/false
    note-link-error self, hole.position, "the target is data, so it cannot be run"
    return
  }
  var value: int <- address-of self, target.segment, target.offset
  fill-with-address self, hole, value
}

fn fill-with-address self: (addr assembler), hole: (addr reference), value: int {
  var storage: wide
  var total: (addr wide) <- address storage
  copy-to total.low, value
  copy-to total.weight, 1
  fill-with-total self, hole, total
}

# In a jump, an address becomes its distance from the end of the hole.
fn fill-with-total self: (addr assembler), hole: (addr reference), total: (addr wide) {
  var slot: int, size: int <- slot-and-size self, hole.kind
  {
    break-if hole.use != Use-distance
    break-if total.weight != 1
    var storage: wide
    var next: (addr wide) <- address storage
    var here: int <- address-of self, hole.segment, hole.offset
    here <- add size
    copy-to next.low, here
    negate-wide next
    add-wide total, next
  }
  {
    var fits?: boolean <- hole-holds? self, hole, total
    break-if fits? != 0/false
    note-link-error self, hole.position, "the value, or the distance to the target, does not fit in its field"
  }
  var segments: (addr array segment) <- lookup self.segments
  var number: int <- copy hole.segment
  var owner: (addr segment) <- index segments, number
  var contents: (addr array byte) <- lookup owner.contents.bytes
  add-little-endian contents, hole.offset, total.low, size
}

# The processor's addresses wrap around, so a full-width displacement reaches everywhere.
fn hole-holds? self: (addr assembler), hole: (addr reference), total: (addr wide) -> _: boolean {
  var fits?: boolean <- copy 1/true
  {
    break-if hole.kind = Kind-disp32
    fits? <- kind-holds? self, hole.kind, total
    break-if hole.kind != Kind-disp16
    break-if hole.use != Use-distance
    fits? <- wide-within? total, 0xffff, 0xffff
  }
  return fits?
}

# Adds to the `width` bytes at `start`, which come least significant first.
fn add-little-endian into: (addr array byte), start: int, value: int, width: int {
  var bytes: (addr array byte) <- copy into
  var position: int <- copy start
  var rest: int <- copy value
  {
    var next: (addr byte) <- index bytes, position
    var old: byte <- copy-byte *next
    rest <- add old
    copy-byte-to *next, rest
    rest <- shift-right 8
    position <- increment
    decrement width
    loop-if width > 0
  }
}

fn segment-runnable? self: (addr assembler), segment: int -> _: boolean {
  var segments: (addr array segment) <- lookup self.segments
  var number: int <- copy segment
  var asked: (addr segment) <- index segments, number
  return asked.runnable?
}
