# Gives each segment its place in the file and in memory.
#
# Segments follow one another in the file, in order of first mention. An address keeps its page and
# takes the rest from the file offset, because that is how the kernel maps a file.

const Lowest-address 0x10000  # Linux maps nothing below this
const Highest-address 0xbf000000  # a 32-bit kernel keeps the rest for the stack and for itself

# Moves every segment's string literals to the end of `data`, in the order of the segments.
fn append-literals self: (addr assembler), data: int {
  var segments: (addr array segment) <- lookup self.segments
  var number: int <- copy data
  var data-segment: (addr segment) <- index segments, number
  var contents: (addr byte-buffer) <- get data-segment, contents
  number <- copy 0
  {
    var owner: (addr segment) <- index segments, number
    copy-to owner.literals-offset, contents.size
    var literals: (addr byte-buffer) <- get owner, literals
    put-buffer contents, literals
    number <- increment
    loop-if number < self.segment-names.count
  }
}

# Fills `image` with room for the headers, and then the segments.
fn lay-out-segments self: (addr assembler), image: (addr byte-buffer) {
  leave-room-for-headers image, self.segment-names.count
  var segments: (addr array segment) <- lookup self.segments
  var number: int <- copy 0
  {
    break-if number = self.segment-names.count
    var next: (addr segment) <- index segments, number
    copy-to next.file-offset, image.size
    var within-page: int <- copy image.size
    within-page <- remainder Page-size
    and-with next.address, -0x1000/whole-pages
    add-to next.address, within-page
    var contents: (addr byte-buffer) <- get next, contents
    put-buffer image, contents
    number <- increment
    loop
  }
}

# Notes the errors of a program that has too few segments, or that Linux could not load.
fn check-segments self: (addr assembler) {
  {
    break-if self.code-segment >= 0
    note-link-error self, 0, "the program has no `code` segment"
  }
  {
    var data: int <- find-segment self, "data"
    break-if data != Not-found
    note-link-error self, 0, "the program has no `data` segment"
  }
  var segments: (addr array segment) <- lookup self.segments
  var number: int <- copy 0
  {
    break-if number = self.segment-names.count
    var next: (addr segment) <- index segments, number
    check-segment-range self, next
    check-overlaps self, next, number
    number <- increment
    loop
  }
}

fn check-segment-range self: (addr assembler), checked: (addr segment) {
  {
    compare checked.address, Lowest-address
    break-if-addr<
    compare checked.address, Highest-address
    break-if-addr>
    var room: int <- copy Highest-address
    room <- subtract checked.address
    compare room, checked.contents.size
    break-if-addr<
    return
  }
  note-link-error self, checked.position, "Linux may not load a segment at this address"
}

# Compares a segment with the `count` that come before it.
fn check-overlaps self: (addr assembler), checked: (addr segment), count: int {
  var first: int, last: int <- segment-pages checked
  var segments: (addr array segment) <- lookup self.segments
  var number: int <- copy 0
  {
    break-if number = count
    var other: (addr segment) <- index segments, number
    number <- increment
    var other-first: int, other-last: int <- segment-pages other
    loop-if other-first > last
    loop-if other-last < first
    note-link-error self, checked.position, "this segment shares a page of memory with an earlier one"
  }
}

# The numbers of the first and the last page that a segment takes. An empty segment takes one.
fn segment-pages measured: (addr segment) -> _: int, _: int {
  var first: int <- copy measured.address
  var last: int <- copy first
  {
    break-if measured.contents.size = 0
    last <- add measured.contents.size
    last <- decrement
  }
  first <- shift-right 12
  last <- shift-right 12
  return first, last
}
