# The output. It keeps the last 32 KiB, which later bytes may repeat.

const History-size 0x8000
# The window is written out once it holds this much. There is room after that for the longest repeat.
const Window-limit 0x28000
const Window-size 0x28200

type window {
  file: (handle buffered-file)
  bytes: (handle array byte)
  unwritten: int  # where the bytes start that have not been written out
  end: int
  crc: int  # of those of this member that have
  member-size: int  # likewise, modulo 2^32
  crc-table: crc-table
}

fn open-window self: (addr window) {
  standard-output &self.file
  populate &self.bytes, Window-size
  fill-crc-table &self.crc-table
}

fn start-member self: (addr window) {
  copy-to self.unwritten, 0
  copy-to self.end, 0
  copy-to self.crc, 0
  copy-to self.member-size, 0
}

fn put-byte self: (addr window), value: int {
  copy-byte-to self.bytes[self.end], value
  increment self.end
  break-if self.end < Window-limit
  slide-window self
}

# Appends `size` bytes, each the same as the one `distance` before it.
fn repeat-bytes self: (addr window), distance: int, size: int {
  var bytes: (addr array byte) <- copy self.bytes
  var to: int <- copy self.end
  var from: int <- copy to
  from <- subtract distance
  add-to self.end, size
  {
    copy-byte-to bytes[to], bytes[from]
    from <- increment
    to <- increment
    loop-if to < self.end
  }
  break-if to < Window-limit
  slide-window self
}

fn slide-window self: (addr window) {
  flush-window self
  subtract-from self.end, History-size
  copy-range self.bytes, self.end, self.bytes, 0, History-size
  copy-to self.unwritten, History-size
  copy-to self.end, History-size
}

fn flush-window self: (addr window) {
  var crc: int <- crc-with-bytes &self.crc-table, self.crc, self.bytes, self.unwritten, self.end
  copy-to self.crc, crc
  add-to self.member-size, self.end
  subtract-from self.member-size, self.unwritten
  write-block self.file, self.bytes, self.unwritten, self.end
  copy-to self.unwritten, self.end
}
