# The data disk.
#
# It is the second drive of the first ATA bus, in sectors of 512 bytes. Without it these functions do nothing. Beyond its
# end it reads as zeros. To write there is a run-time error, as is any failure of the drive.

# Appends `count` sectors to `out`, from the one numbered `first` on.
fn load-sectors disk: (addr disk), first: int, count: int, out: (addr stream byte) {
  var sectors: int <- __disk-sectors
  break-if sectors = __No-disk
  break-if count <= 0
  var part: int <- __minimum count, __Most-sectors
  var size: int <- copy part
  size <- multiply __Sector-size
  var to: int <- __claim-room out, size
  __zero-out to, size
  {
    break-if first u>= sectors
    sectors <- subtract first
    sectors <- __minimum sectors, part
    __read-sectors first, sectors, to
  }
  add-to first, part
  subtract-from count, part
  loop
}

# Fills `count` sectors with the unread part of `in`, and then zeros. It consumes what it stores.
fn store-sectors disk: (addr disk), first: int, count: int, in: (addr stream byte) {
  var sectors: int <- __disk-sectors
  break-if sectors = __No-disk
  break-if count <= 0
  {
    {
      break-if first u> sectors
      sectors <- subtract first
      break-if count > sectors
      __write-sectors first, count, in
      return
    }
    __fail "the disk has no room for %d sectors from sector %d on", count, first
  }
}

# The same as `load-sectors`.
fn read-ata-disk disk: (addr disk), first: int, count: int, out: (addr stream byte) {
  load-sectors disk, first, count, out
}

# The same as `store-sectors`.
fn write-ata-disk disk: (addr disk), first: int, count: int, in: (addr stream byte) {
  store-sectors disk, first, count, in
}

sig __read-port-pairs port: int, to: int, count: int
sig __write-port-pairs port: int, from: int, count: int

const __Sector-size 512
const __Sector-pairs 256
const __Most-sectors 256
const __No-disk -1

const __Ata-data 0x1f0
const __Ata-error 0x1f1
const __Ata-count 0x1f2
const __Ata-sector 0x1f3
const __Ata-drive 0x1f6
const __Ata-command 0x1f7
const __Ata-control 0x3f6
const __Second-drive 0xf0

const __Ata-read 0x20
const __Ata-write 0x30
const __Ata-flush 0xe7
const __Ata-identify 0xec

# The bits of its status.
const __Ata-busy 0x80
const __Ata-has-failed 0x21
const __Ata-has-data 8

type __sector {
  words: (array int 128)
}

# In the answer to `__Ata-identify`.
const __Sector-count-word 30

fn __disk-sectors -> _: int {
  var machine: (addr __machine) <- __machine
  {
    break-if machine.disk-sectors != 0
    copy-to machine.disk-sectors, __No-disk
    __write-port __Ata-control, 2/no-interrupts
    var status: int <- __select-drive 0
    break-if status = 0/no-drive
    break-if status = 0xff/no-bus
    __write-port __Ata-command, __Ata-identify
    status <- __idle-status
    status <- and __Ata-has-data
    break-if status = 0
    var answer: __sector
    var answer-address: (addr __sector) <- copy &answer
    var to: int <- copy answer-address
    __read-port-pairs __Ata-data, to, __Sector-pairs
    copy-to machine.disk-sectors, answer.words[__Sector-count-word]
  }
  return machine.disk-sectors
}

# Returns the drive's status. The register also takes the highest four bits of a sector's number.
fn __select-drive high-bits: int -> _: int {
  or-with high-bits, __Second-drive
  __write-port __Ata-drive, high-bits
  var status: int <- __settled-status
  return status
}

# A drive has 400 ns to change its status, which is as long as four reads take.
fn __settled-status -> _: int {
  var status: int <- copy 0
  var reads: int <- copy 5
  {
    status <- __read-port __Ata-control
    reads <- decrement
    loop-if reads > 0
  }
  return status
}

fn __idle-status -> _: int {
  var status: int <- __settled-status
  {
    var busy: int <- copy status
    busy <- and __Ata-busy
    break-if busy = 0
    status <- __read-port __Ata-control
    loop
  }
  return status
}

fn __await-drive sector: int {
  var status: int <- __idle-status
  status <- and __Ata-has-failed
  break-if status = 0
  var error: int <- __read-port __Ata-error
  __fail "the disk has failed at sector %d, with error %d", sector, error
}

# The count is at most 256, which the drive takes as 0.
fn __start-transfer command: int, first: int, count: int {
  var bits: int <- copy first
  bits <- shift-right 24
  __select-drive bits
  __write-port __Ata-count, count
  var port: int <- copy __Ata-sector
  {
    __write-port port, first
    shift-right first, 8
    port <- increment
    loop-if port < __Ata-drive
  }
  __write-port __Ata-command, command
}

fn __read-sectors first: int, count: int, to: int {
  __start-transfer __Ata-read, first, count
  {
    __await-drive first
    __read-port-pairs __Ata-data, to, __Sector-pairs
    add-to to, __Sector-size
    increment first
    decrement count
    loop-if count > 0
  }
}

fn __write-sectors first: int, count: int, in: (addr stream byte) {
  var left-in-transfer: int <- copy 0
  {
    {
      break-if left-in-transfer > 0
      left-in-transfer <- __minimum count, __Most-sectors
      __start-transfer __Ata-write, first, left-in-transfer
      __await-drive first
    }
    __write-sector in
    __await-drive first
    left-in-transfer <- decrement
    increment first
    decrement count
    loop-if count > 0
  }
  __write-port __Ata-command, __Ata-flush
  __await-drive first
}

fn __write-sector in: (addr stream byte) {
  var sector: __sector
  var sector-address: (addr __sector) <- copy &sector
  var start: int <- copy sector-address
  var size: int <- __unread-size in
  size <- __minimum size, __Sector-size
  var from: int <- __consume in, size
  __copy-bytes from, start, size
  __write-port-pairs __Ata-data, start, __Sector-pairs
}

# Counts `size` more bytes as written, and returns their address.
fn __claim-room out: (addr stream byte), size: int -> _: int {
  var start: int, room: int <- __free-room out
  {
    break-if size <= room
    __stream-full out, size
  }
  var header: (addr __stream) <- copy out
  add-to header.write, size
  return start
}
