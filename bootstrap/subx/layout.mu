# Gives each segment its place in the file and in memory.
#
# Segments follow one another in the file, in order of first mention. An address keeps its page and
# takes the rest from the file offset, because that is how the kernel maps a file.

const Lowest-address 0x10000  # Linux maps nothing below this
const Highest-address 0xbf000000  # a 32-bit kernel keeps the rest for the stack and for itself

const Largest-file 0x40000000

fn lay-out-segments self: (addr assembler) {
  var strings-segment: int <- find-segment self, "data"
  {
    break-if strings-segment != Not-found
    strings-segment <- copy self.code-segment  # the second round reports that there is no data
  }
  copy-to self.strings-segment, strings-segment
  var file-offset: int <- headers-size self.segment-names.count
  var number: int <- copy 0
  {
    break-if number = self.segment-names.count
    var next: (addr segment) <- copy &self.segments[number]
    copy-to next.file-offset, file-offset
    var within-page: int <- copy file-offset
    within-page <- and 0xfff
    and-with next.address, -0x1000/whole-pages
    add-to next.address, within-page
    lay-out-segment self, next, number
    file-offset <- add next.file-size
    number <- increment
    loop
  }
}

# Strings go at the end of their segment, unless that is reserved space, which is to take no room in the file.
fn lay-out-segment self: (addr assembler), placed: (addr segment), number: int {
  var stored-count: int <- copy placed.paddings.count
  {
    break-if number = self.code-segment
    stored-count <- count-stored-paddings self, placed
  }
  {
    break-if number != self.strings-segment
    break-if stored-count = placed.paddings.count
    copy-to self.strings-first?, 1/true
    place-strings self, placed
  }
  var start: int <- segment-end placed
  copy-to placed.contents-address, start
  var done: int <- copy 0
  var count: int <- copy 0
  {
    break-if count = placed.paddings.count
    var id: int <- copy placed.paddings.items[count]
    extend-segment-by-range placed, done, self.paddings[id].offset
    {
      break-if count != stored-count
      copy-to placed.file-size, placed.size
    }
    place-padding self, placed, &self.paddings[id]
    done <- copy self.paddings[id].offset
    done <- increment
    count <- increment
    loop
  }
  extend-segment-by-range placed, done, placed.contents.size
  break-if stored-count < placed.paddings.count
  {
    break-if number != self.strings-segment
    place-strings self, placed
  }
  copy-to placed.file-size, placed.size
}

# How many of a segment's paddings the file holds. The others start at a `reserve`, and have nothing after them.
fn count-stored-paddings self: (addr assembler), placed: (addr segment) -> _: int {
  var stored-count: int <- copy placed.paddings.count
  var count: int <- copy placed.paddings.count
  var spare-byte: int <- copy placed.contents.size
  {
    break-if count = 0
    count <- decrement
    spare-byte <- decrement
    var id: int <- copy placed.paddings.items[count]
    break-if self.paddings[id].offset != spare-byte
    break-if self.paddings[id].kind = Pad-to
    loop-if self.paddings[id].kind != Reserve
    stored-count <- copy count
    loop
  }
  return stored-count
}

fn place-padding self: (addr assembler), placed: (addr segment), space: (addr padding) {
  var end: int <- segment-end placed
  var size: int <- copy space.amount
  {
    break-if space.kind != Align
    size <- decrement
    end <- negate
    size <- and end
  }
  passed: {
    break-if space.kind != Pad-to
    size <- subtract end
    {
      break-if placed.overflowed?
      break-if space.amount u>= end, passed
    }
    size <- copy 0
    note-link-error self, space.position, "what comes before is already past this address"
  }
  extend-segment placed, size
  end <- segment-end placed
  copy-to space.end-address, end
}

# Literals are stored in the order of the segments that they occur in.
fn place-strings self: (addr assembler), placed: (addr segment) {
  var number: int <- copy 0
  {
    var start: int <- segment-end placed
    copy-to self.segments[number].literals-address, start
    extend-segment placed, self.segments[number].literals.size
    number <- increment
    loop-if number < self.segment-names.count
  }
}

fn segment-end measured: (addr segment) -> _: int {
  var end: int <- copy measured.address
  end <- add measured.size
  return end
}

fn extend-segment-by-range placed: (addr segment), start: int, end: int {
  subtract-from end, start
  extend-segment placed, end
}

fn extend-segment placed: (addr segment), size: int {
  var end: int <- segment-end placed
  end <- add size
  add-to placed.size, size
  break-if end u>= size
  copy-to placed.overflowed?, 1/true
}

# The address of an offset in a segment's contents.
fn address-of self: (addr assembler), segment: int, offset: int -> _: int {
  var owner: (addr segment) <- copy &self.segments[segment]
  var base: int <- copy owner.contents-address
  # A binary search for the last padding before it.
  var low: int <- copy 0
  var high: int <- copy owner.paddings.count
  {
    break-if low = high
    var middle: int <- copy low
    middle <- add high
    middle <- shift-right 1
    var id: int <- copy owner.paddings.items[middle]
    {
      break-if self.paddings[id].offset < offset
      high <- copy middle
    }
    loop-if high = middle
    low <- copy middle
    low <- increment
    base <- copy self.paddings[id].end-address
    base <- subtract self.paddings[id].offset
    base <- decrement
    loop
  }
  base <- add offset
  return base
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
  var number: int <- copy 0
  {
    break-if number = self.segment-names.count
    check-segment-range self, &self.segments[number]
    check-overlaps self, &self.segments[number], number
    number <- increment
    loop
  }
  break-if self.link-error.size != 0
  check-file-size self
}

fn check-file-size self: (addr assembler) {
  var number: int <- copy 0
  {
    break-if number = self.segment-names.count
    var next: (addr segment) <- copy &self.segments[number]
    number <- increment
    var end: int <- copy next.file-offset
    end <- add next.file-size
    loop-if end u<= Largest-file
    note-link-error self, next.position, "with this segment, the file would be larger than 1 GiB"
  }
}

fn check-segment-range self: (addr assembler), checked: (addr segment) {
  {
    break-if checked.overflowed?
    break-if checked.address u< Lowest-address
    break-if checked.address u> Highest-address
    var room: int <- copy Highest-address
    room <- subtract checked.address
    break-if room u< checked.size
    return
  }
  note-link-error self, checked.position, "Linux may not load a segment at this address"
}

# Compares a segment with the `count` that come before it.
fn check-overlaps self: (addr assembler), checked: (addr segment), count: int {
  var first: int, last: int <- segment-pages checked
  var number: int <- copy 0
  {
    break-if number = count
    var other: (addr segment) <- copy &self.segments[number]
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
    break-if measured.size = 0
    last <- add measured.size
    last <- decrement
  }
  first <- shift-right 12
  last <- shift-right 12
  return first, last
}
