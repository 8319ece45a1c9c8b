# The keyboard and the mouse.
#
# Both are read without waiting. A program that asks again and again while nothing about it changes is waiting all the
# same, so then the processor halts until the next interrupt.
#
# Keys follow the US layout and give ASCII, with enter as 0x0a. The arrows left, down, up and right are 0x80 to 0x83.
# Control with a letter gives 1 to 26.

# The oldest key that has not been read, or 0. Any keyboard but `0/keyboard` has none.
fn read-key keyboard: (addr keyboard) -> _: byte {
  {
    break-if keyboard = 0
    return 0
  }
  var machine: (addr __machine) <- __machine
  var item: int <- __take-input &machine.keys
  var key: byte <- copy-byte item
  return key
}

# The oldest movement that has not been read, or 0 and 0. Right and up are positive.
fn read-mouse-event -> _: int, _: int {
  var machine: (addr __machine) <- __machine
  var packet: int <- __take-input &machine.movements
  var right: int <- __movement packet, 8, 0x10/sign
  var up: int <- __movement packet, 16, 0x20/sign
  return right, up
}

# Reads a line into `out`, and shows it at the cursor. Backspace takes a key back, and enter is not stored.
fn read-line-from-keyboard keyboard: (addr keyboard), out: (addr stream byte), screen: (addr screen), color: int, background: int {
  clear-stream out
  keys: {
    draw-cursor screen, ' '
    var key: byte <- copy 0
    {
      key <- read-key keyboard
      loop-if key = 0
    }
    break-if key = '\n'
    {
      break-if key = __Backspace
      append-byte out, key
      var letter: code-point <- copy key
      draw-code-point-at-cursor-over-full-screen screen, letter, color, background
      loop keys
    }
    var size: int <- stream-size out
    loop-if size = 0
    undo-append-byte out
    __draw-at-cursor screen, ' ', color, 0
    move-cursor-left screen
    __draw-at-cursor screen, ' ', color, 0
    loop
  }
  draw-code-point-at-cursor-over-full-screen screen, ' ', color, background
}

const __Backspace 8

sig __summarize-state -> _: int
sig __enable-interrupts
sig __enable-interrupts-and-halt

# So many, since the summary misses what changes on the heap alone.
const __Repeats-before-halt 256
const __Summarized-words 64

fn __take-input queue: (addr __queue) -> _: int {
  var machine: (addr __machine) <- __machine
  {
    break-if queue.taken != queue.added
    __halt-if-waiting queue
    return 0
  }
  copy-to queue.repeats, 0
  copy-to machine.told-of-waiting?, 0/false
  var position: int <- copy queue.taken
  position <- remainder-unsigned __Queue-capacity
  var item: int <- copy queue.items[position]
  increment queue.taken
  return item
}

fn __halt-if-waiting queue: (addr __queue) {
  var state: int <- __summarize-state
  increment queue.repeats
  {
    break-if state = queue.state
    copy-to queue.state, state
    copy-to queue.repeats, 0
  }
  break-if queue.repeats < __Repeats-before-halt
  copy-to queue.repeats, 0
  var machine: (addr __machine) <- __machine
  {
    break-if machine.told-of-waiting?
    copy-to machine.told-of-waiting?, 1/true
    __signal __Waiting
  }
  __disable-interrupts
  {
    break-if queue.taken != queue.added
    __enable-interrupts-and-halt
  }
  __enable-interrupts
}

fn __hash-stack stack: int -> _: int {
  var hash: int <- copy 0
  var left: int <- copy __Summarized-words
  {
    var word: (addr int) <- copy stack
    hash <- rotate-left 5
    hash <- add *word
    add-to stack, 4
    left <- decrement
    loop-if left > 0
  }
  return hash
}

# What comes while the queue is full is lost.
fn __add-input queue: (addr __queue), item: int {
  var count: int <- copy queue.added
  count <- subtract queue.taken
  break-if count = __Queue-capacity
  var position: int <- copy queue.added
  position <- remainder-unsigned __Queue-capacity
  copy-to queue.items[position], item
  increment queue.added
}

# A packet has the low eight bits of a movement in one byte, and its sign in the first.
fn __movement packet: int, shift: int, sign: int -> _: int {
  var distance: int <- copy packet
  distance <- shift-right shift
  distance <- and 0xff
  and-with sign, packet
  {
    break-if sign = 0
    distance <- subtract 256
  }
  return distance
}
