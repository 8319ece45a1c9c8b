# Fills the holes in the segments, once each has its address.

fn fill-holes self: (addr assembler) {
  var number: int <- copy 0
  {
    break-if number = self.reference-count
    var hole: (addr reference) <- copy &self.references[number]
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
    var target: int <- copy self.segments[hole.segment].literals-address
    target <- add hole.value
    fill-with-address self, hole, target
    return
  }
  fill-block-hole self, hole
}

fn fill-label-hole self: (addr assembler), hole: (addr reference), named: int {
  var label: int <- label-seen-from self, named, hole.function
  var target: (addr place) <- copy &self.labels[named]
  break-if target.repeated?  # which is the error to report
  target <- copy &self.labels[label]
  {
    break-if target.defined?
    note-label-error self, hole.position, "there is no such label here", named
    return
  }
  fill-with-place self, hole, target
}

fn fill-block-hole self: (addr assembler), hole: (addr reference) {
  break-if self.unpaired-brace?  # which is the error to report
  var edge: int <- copy hole.value
  {
    break-if edge != Not-found
    note-link-error self, hole.position, "this `loop` or `break` is in no block"
    return
  }
  fill-with-place self, hole, &self.block-edges[edge]
}

fn fill-sum-hole self: (addr assembler), hole: (addr reference) {
  var start: int, end: int <- range-at &self.sum-ranges, hole.value
  var label: int <- intern-label self, start, end
  {
    break-unless self.labels[label].defined?
    fill-label-hole self, hole, label
    return
  }
  var reader: sum-reader
  copy-to reader.time, While-linking
  copy-to reader.line, hole.position
  copy-to reader.function, hole.function
  var wide: wide
  evaluate self, &reader, start, end, &wide
  break-if reader.failed?
  fill-with-total self, hole, &wide
}

fn fill-with-place self: (addr assembler), hole: (addr reference), target: (addr place) {
  {
    break-if hole.use != Use-distance
    var runnable?: boolean <- segment-runnable? self, target.segment
    break-if runnable?
    note-link-error self, hole.position, "the target is data, so it cannot be run"
    return
  }
  var value: int <- address-of self, target.segment, target.offset
  fill-with-address self, hole, value
}

fn fill-with-address self: (addr assembler), hole: (addr reference), value: int {
  var wide: wide
  copy-to wide.low, value
  copy-to wide.weight, 1
  fill-with-total self, hole, &wide
}

# In a jump, an address becomes its distance from the end of the hole.
fn fill-with-total self: (addr assembler), hole: (addr reference), total: (addr wide) {
  var slot: int, size: int <- slot-and-size self, hole.kind
  {
    break-if hole.use != Use-distance
    break-if total.weight != 1
    var wide: wide
    var here: int <- address-of self, hole.segment, hole.offset
    here <- add size
    copy-to wide.low, here
    negate-wide &wide
    add-wide total, &wide
  }
  {
    var fits?: boolean <- hole-holds? self, hole, total
    break-if fits?
    note-link-error self, hole.position, "the value, or the distance to the target, does not fit in its field"
  }
  var number: int <- copy hole.segment
  add-little-endian self.segments[number].contents.bytes, hole.offset, total.low, size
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
  var position: int <- copy start
  var rest: int <- copy value
  {
    rest <- add into[position]
    copy-byte-to into[position], rest
    rest <- shift-right 8
    position <- increment
    decrement width
    loop-if width > 0
  }
}

fn segment-runnable? self: (addr assembler), segment: int -> _: boolean {
  return self.segments[segment].runnable?
}
