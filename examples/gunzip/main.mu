# Decompresses standard input to standard output. RFC 1952 has the format of a gzip file.
#
#   gzip -c README.md | mu run -O examples/gunzip/*.mu

const Deflate-method 8

const Has-header-crc 2
const Has-extra-field 4
const Has-name 8
const Has-comment 16
const Reserved-flags 0xe0

# The time, the level of compression and the operating system.
const Unused-header-size 6

fn main -> _: int {
  var in: bit-reader
  var out: window
  open-reader &in
  open-window &out
  {
    read-header &in, &out.crc-table
    start-member &out
    inflate &in, &out
    check-trailer &in, &out
    var more?: boolean <- another-member? &in
    loop-if more?
  }
  return 0
}

fn fail message: (addr array byte) {
  eprint "gunzip: ", message, "\n"
  exit 1
}

# What has been read of a header.
type header {
  flags: int
  crc: int
}

fn read-header in: (addr bit-reader), table: (addr crc-table) {
  var header: header
  var magic: int <- read-header-number in, table, &header, 2
  {
    break-if magic = 0x8b1f
    fail-in in, "not in gzip format"
  }
  var method: int <- read-header-number in, table, &header, 1
  var flags: int <- read-header-number in, table, &header, 1
  copy-to header.flags, flags
  var reserved?: boolean <- has-flag? &header, Reserved-flags
  known: {
    {
      break-if method != Deflate-method
      break-unless reserved?, known
    }
    fail-in in, "unknown method or flags"
  }
  read-header-number in, table, &header, Unused-header-size
  skip-optional-fields in, table, &header
}

fn skip-optional-fields in: (addr bit-reader), table: (addr crc-table), header: (addr header) {
  {
    var present?: boolean <- has-flag? header, Has-extra-field
    break-unless present?
    var size: int <- read-header-number in, table, header, 2
    read-header-number in, table, header, size
  }
  skip-text in, table, header, Has-name
  skip-text in, table, header, Has-comment
  var present?: boolean <- has-flag? header, Has-header-crc
  break-unless present?
  and-with header.crc, 0xffff
  var stored: int <- read-bits in, 16
  break-if stored = header.crc
  fail-in in, "the header's CRC is wrong"
}

# The text is there if the flag is set, and ends in a zero.
fn skip-text in: (addr bit-reader), table: (addr crc-table), header: (addr header), flag: int {
  var present?: boolean <- has-flag? header, flag
  break-unless present?
  var letter: int <- read-header-number in, table, header, 1
  loop-if letter != 0
}

fn has-flag? header: (addr header), flag: int -> _: boolean {
  and-with flag, header.flags
  {
    break-if flag = 0
    return 1/true
  }
  return 0/false
}

# Reads `size` bytes, lowest first. Only up to four make a number.
fn read-header-number in: (addr bit-reader), table: (addr crc-table), header: (addr header), size: int -> _: int {
  var number: int <- copy 0
  var shift: int <- copy 0
  {
    break-if size = 0
    var next: int <- read-bits in, 8
    var crc: int <- crc-with-byte table, header.crc, next
    copy-to header.crc, crc
    next <- shift-left shift
    number <- or next
    shift <- add 8
    decrement size
    loop
  }
  return number
}

fn check-trailer in: (addr bit-reader), out: (addr window) {
  skip-to-byte in
  var crc: int <- read-word in
  var size: int <- read-word in
  require-real-bits in
  flush-window out
  {
    break-if crc = out.crc
    fail "the CRC is wrong"
  }
  break-if size = out.member-size
  fail "the length is wrong"
}

# Zeros may follow the last member, as they do on tape.
fn another-member? in: (addr bit-reader) -> _: boolean {
  {
    var end?: boolean <- at-end? in
    break-if end?
    var next: int <- peek-bits in, 8
    {
      break-if next = 0
      return 1/true
    }
    drop-bits in, 8
    loop
  }
  return 0/false
}
