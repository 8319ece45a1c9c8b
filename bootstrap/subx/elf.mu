# Completes an executable around the bytes of its segments.
#
# The segments start where a classic file has them, after one program header each. This file needs one
# more header, for the stack, so it leaves that room zero and puts its table after the segments.

const Elf-header-size 52
const Program-header-size 32

const Loaded-segment 1
const Stack-segment 0x6474e551  # PT_GNU_STACK

const Read-and-execute 5
const Read-and-write 6

fn leave-room-for-headers image: (addr byte-buffer), segment-count: int {
  var end: int <- copy segment-count
  end <- multiply Program-header-size
  end <- add Elf-header-size
  {
    put-byte image, 0
    loop-if image.size < end
  }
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
  var segments: (addr array segment) <- lookup self.segments
  var count: int <- copy 0
  var page: int <- copy 0
  {
    # ELF lists them in order of address.
    var position: int <- copy 0
    position, page <- lowest-segment-above self, page
    var next: (addr segment) <- index segments, position
    var access: int <- copy Read-and-write
    {
      break-if position != self.code-segment
      access <- copy Read-and-execute
    }
    put-program-header image, Loaded-segment, next.file-offset, next.address, next.contents.size, access, Page-size
    count <- increment
    loop-if count < self.segment-names.count
  }
  put-program-header image, Stack-segment, 0, 0, 0, Read-and-write, 16
  count <- increment

  var size: int <- copy image.size
  copy-to image.size, 0
  put-elf-header image, entry, table-offset, count
  copy-to image.size, size
}

# Returns its position and the number of its first page. No two segments share a page.
fn lowest-segment-above self: (addr assembler), floor: int -> _: int, _: int {
  var segments: (addr array segment) <- lookup self.segments
  var lowest: int <- copy Not-found
  var lowest-page: int <- copy 0x100000/past-the-last-page
  var position: int <- copy self.segment-names.count
  {
    position <- decrement
    break-if position < 0
    var candidate: (addr segment) <- index segments, position
    var page: int <- copy candidate.address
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

fn put-program-header out: (addr byte-buffer), kind: int, offset: int, start: int, size: int, access: int, align: int {
  put-little-endian out, kind, 4
  put-little-endian out, offset, 4
  put-little-endian out, start, 4  # virtual
  put-little-endian out, start, 4  # physical
  put-little-endian out, size, 4  # in the file
  put-little-endian out, size, 4  # in memory
  put-little-endian out, access, 4
  put-little-endian out, align, 4
}
