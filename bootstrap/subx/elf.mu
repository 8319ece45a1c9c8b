# Completes an executable around the bytes of its segments.
#
# The segments start where a classic file has them, after one program header each. This file needs one
# more header, for the stack, so it leaves that room zero and puts its table after the segments.

const Elf-header-size 52
const Program-header-size 32

const Loaded-segment 1
const Stack-segment 0x6474e551  # PT_GNU_STACK

const Executable 1
const Writable 2
const Readable 4
const Read-and-write 6

const No-operation 0x90

fn headers-size segment-count: int -> _: int {
  var size: int <- copy segment-count
  size <- multiply Program-header-size
  size <- add Elf-header-size
  return size
}

# Fills `image` with room for the headers, and then the segments.
fn put-segments self: (addr assembler), image: (addr byte-buffer) {
  var start: int <- headers-size self.segment-names.count
  fill-up-to image, start, 0
  var number: int <- copy 0
  {
    {
      break-if number != self.strings-segment
      break-unless self.strings-first?
      put-literals self, image
    }
    put-contents self, image, &self.segments[number], number
    {
      break-if number != self.strings-segment
      break-if self.strings-first?
      put-literals self, image
    }
    number <- increment
    loop-if number < self.segment-names.count
  }
}

fn put-literals self: (addr assembler), image: (addr byte-buffer) {
  var number: int <- copy 0
  {
    put-buffer image, &self.segments[number].literals
    number <- increment
    loop-if number < self.segment-names.count
  }
}

# Puts each padding that the file holds in place of its spare byte.
fn put-contents self: (addr assembler), image: (addr byte-buffer), stored: (addr segment), number: int {
  break-if stored.contents.size = 0
  var done: int <- copy 0
  var count: int <- copy 0
  {
    break-if count = stored.paddings.count
    var id: int <- copy stored.paddings.items[count]
    count <- increment
    var space: (addr padding) <- copy &self.paddings[id]
    put-range image, stored.contents.bytes, done, space.offset
    done <- copy space.offset
    done <- increment
    var end: int <- copy space.end-address
    end <- subtract stored.address
    loop-if end u> stored.file-size
    end <- add stored.file-offset
    var filling: int <- copy 0
    {
      break-if number != self.code-segment
      break-if space.kind = Reserve
      filling <- copy No-operation
    }
    fill-up-to image, end, filling
    loop
  }
  put-range image, stored.contents.bytes, done, stored.contents.size
}

fn fill-up-to image: (addr byte-buffer), end: int, filling: int {
  break-if image.size >= end
  put-byte image, filling
  loop
}

fn finish-executable self: (addr assembler), image: (addr byte-buffer), entry: int {
  {
    var excess: int <- copy image.size
    excess <- and 3
    break-if excess = 0
    put-byte image, 0
    loop
  }
  var table-offset: int <- copy image.size
  var count: int <- copy 0
  var page: int <- copy 0
  {
    # ELF lists them in order of address.
    var position: int <- copy 0
    position, page <- lowest-segment-above self, page
    var access: int <- copy Readable
    {
      break-unless self.segments[position].runnable?
      access <- or Executable
    }
    {
      break-unless self.segments[position].writable?
      access <- or Writable
    }
    put-program-header image, Loaded-segment, &self.segments[position], access, Page-size
    count <- increment
    loop-if count < self.segment-names.count
  }
  var segment: segment
  put-program-header image, Stack-segment, &segment, Read-and-write, 16
  count <- increment

  var size: int <- copy image.size
  copy-to image.size, 0
  put-elf-header image, entry, table-offset, count
  copy-to image.size, size
}

# Returns its position and the number of its first page. No two segments share a page.
fn lowest-segment-above self: (addr assembler), floor: int -> _: int, _: int {
  var lowest: int <- copy Not-found
  var lowest-page: int <- copy 0x100000/past-the-last-page
  var position: int <- copy self.segment-names.count
  {
    position <- decrement
    break-if position < 0
    var page: int <- copy self.segments[position].address
    page <- shift-right 12/bits-within-a-page
    loop-if page <= floor
    loop-if page >= lowest-page
    lowest <- copy position
    lowest-page <- copy page
    loop
  }
  return lowest, lowest-page
}

fn put-elf-header out: (addr byte-buffer), entry: int, table-offset: int, header-count: int {
  put-string out, "\x7fELF\x01\x01\x01\0\0\0\0\0\0\0\0\0"  # 32 bits, little-endian, version 1
  put-little-endian out, 2/executable, 2
  put-little-endian out, 3/i386, 2
  put-little-endian out, 1/version, 4
  put-little-endian out, entry, 4
  put-little-endian out, table-offset, 4
  put-little-endian out, 0/no-sections, 4
  put-little-endian out, 0/no-flags, 4
  put-little-endian out, Elf-header-size, 2
  put-little-endian out, Program-header-size, 2
  put-little-endian out, header-count, 2
  put-little-endian out, 0/no-sections, 6
}

fn put-program-header out: (addr byte-buffer), kind: int, described: (addr segment), access: int, align: int {
  put-little-endian out, kind, 4
  put-little-endian out, described.file-offset, 4
  put-little-endian out, described.address, 4  # virtual
  put-little-endian out, described.address, 4  # physical
  put-little-endian out, described.file-size, 4
  put-little-endian out, described.size, 4
  put-little-endian out, access, 4
  put-little-endian out, align, 4
}
