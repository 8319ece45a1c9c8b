# The map of memory, and the library's globals.
#
# An address is the physical one plus `__Physical-offset`, so nothing lies where a null addr can reach.
#
#   0x08000000  the stack, which overflows into nothing
#   0x09000000  the interrupt gates, the page directory, and the stack for page faults
#   0x09007c00  the image: the boot sector, code that cannot be written, data, and the line table
#               the page tables for that code, and then the heap, to the end of memory
#   0xff800000  the screen

const __Physical-offset 0x07c00000
const __Stack-start 0x08000000
const __Stack-end 0x09000000
const __Gates 0x09000000
const __Page-directory 0x09001000
const __Image-start 0x09007000
const __Screen-window 0xff800000

# Where a stream may also be a descriptor, numbers below this are descriptors.
const __Descriptor-limit 0x08000000
const __Stdout 1
const __Stderr 2

# Pixels of one byte each.
type __canvas {
  start: int
  # The bytes from one row to the next.
  pitch: int
  width: int
  height: int
}

const __Queue-capacity 64

# What a device has sent and the program has not read.
type __queue {
  added: int
  taken: int
  items: (array int __Queue-capacity)
  # A summary of the program's state when it last found the queue empty, and how often in a row that was the same.
  state: int
  repeats: int
}

type __machine {
  screen: __canvas
  cursor-x: int
  cursor-y: int
  heap-start: int
  memory-end: int
  ticks: int
  keys: __queue
  # A bit for each shift or control key that is down.
  modifiers: int
  movements: __queue
  packet: int
  packet-size: int
  told-of-waiting?: boolean
  # 0 until the disk has been asked.
  disk-sectors: int
  output: int
  reporting?: boolean
  # The character that is being printed, and how many of its bytes are still to come.
  letter: int
  missing-bytes: int
  running-tests?: boolean
  # Whether `mu test` may interrupt.
  in-test?: boolean
  events: int
  debugging?: boolean
  palette: (handle array __triple)
}

sig __machine -> _: (addr __machine)

sig __read-port port: int -> _: int
sig __write-port port: int, value: int
