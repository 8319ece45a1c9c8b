# The CRC-32 of gzip. That of no bytes is 0.

const Polynomial 0xedb88320
# This many bytes are looked up at a time, so that the lookups need not wait for each other.
const Slice-count 8

type crc-slice {
  remainders: (array int 256)
}

# Slice `n` has the remainder of each byte when `n` zero bytes follow it.
type crc-table {
  slices: (array crc-slice Slice-count)
}

fn fill-crc-table self: (addr crc-table) {
  var value: int <- copy 0
  {
    var remainder: int <- copy value
    var slice: int <- copy 0
    {
      remainder <- divide-eight-bits remainder
      copy-to self.slices[slice].remainders[value], remainder
      slice <- increment
      loop-if slice < Slice-count
    }
    value <- increment
    loop-if value < 256
  }
}

fn divide-eight-bits remainder: int -> _: int {
  var bit: int <- copy 0
  {
    shift-right remainder, 1
    {
      break-if-not-carry
      xor-with remainder, Polynomial
    }
    bit <- increment
    loop-if bit < 8
  }
  return remainder
}

fn crc-with-byte table: (addr crc-table), crc: int, value: int -> _: int {
  not crc
  xor-with value, crc
  and-with value, 0xff
  shift-right crc, 8
  xor-with crc, table.slices[0].remainders[value]
  not crc
  return crc
}

fn crc-with-bytes table: (addr crc-table), crc: int, bytes: (addr array byte), start: int, end: int -> _: int {
  var result: int <- copy crc
  var last-start: int <- copy end
  last-start <- subtract Slice-count
  {
    break-if start > last-start
    result <- crc-with-slices table, result, bytes, start
    add-to start, Slice-count
    loop
  }
  {
    break-if start = end
    result <- crc-with-byte table, result, bytes[start]
    increment start
    loop
  }
  return result
}

fn crc-with-slices table: (addr crc-table), crc: int, bytes: (addr array byte), start: int -> _: int {
  not crc
  var result: int <- copy -1
  var slice: int <- copy Slice-count
  {
    slice <- decrement
    var value: int <- copy bytes[start]
    value <- xor crc
    value <- and 0xff
    result <- xor table.slices[slice].remainders[value]
    shift-right crc, 8
    increment start
    loop-if slice > 0
  }
  return result
}
