# The PS/2 controller, which passes on the bytes of the keyboard and of the mouse.

const __Ps2-data 0x60
const __Ps2-command 0x64

# The bits of its status.
const __Ps2-has-byte 1
const __Ps2-busy 2
const __Ps2-from-mouse 0x20
const __No-controller 0xff

# How often to ask, before taking a device for absent.
const __Ps2-patience 100000

fn __start-keyboard-and-mouse {
  # Keys that were typed while the BIOS ran would be taken for answers.
  __tell-controller __Ps2-command, 0xad/hold-keyboard
  __read-keyboard-and-mouse
  __tell-controller __Ps2-command, 0xa8/enable-mouse
  __tell-controller __Ps2-command, 0xd4/to-mouse
  __tell-controller __Ps2-data, 0xf4/report-movements
  __await-controller __Ps2-has-byte, __Ps2-has-byte
  var acknowledgement: int <- __read-port __Ps2-data
  __tell-controller __Ps2-command, 0x60/configure
  __tell-controller __Ps2-data, 0x47/both-interrupt-and-keys-are-of-set-1
}

fn __tell-controller port: int, value: int {
  __await-controller __Ps2-busy, 0
  __write-port port, value
}

fn __await-controller bit: int, wanted: int {
  var left: int <- copy __Ps2-patience
  {
    var status: int <- __read-port __Ps2-command
    status <- and bit
    break-if status = wanted
    left <- decrement
    loop-if left > 0
  }
}

fn __read-keyboard-and-mouse {
  var status: int <- __read-port __Ps2-command
  break-if status = __No-controller
  var has-byte: int <- copy status
  has-byte <- and __Ps2-has-byte
  break-if has-byte = 0
  var value: int <- __read-port __Ps2-data
  status <- and __Ps2-from-mouse
  {
    break-if status = 0
    __note-mouse-byte value
  }
  loop-if status != 0
  __note-scancode value
  loop
}

const __Packet-bits 24
# The first byte of a packet always has this, so a lost byte spoils only one.
const __Packet-start 8

fn __note-mouse-byte value: int {
  var machine: (addr __machine) <- __machine
  {
    break-if machine.packet-size != 0
    copy-to machine.packet, 0
    var start: int <- copy value
    start <- and __Packet-start
    break-if start != 0
    return
  }
  var bits: int <- copy value
  bits <- shift-left machine.packet-size
  or-with machine.packet, bits
  add-to machine.packet-size, 8
  break-if machine.packet-size < __Packet-bits
  copy-to machine.packet-size, 0
  __add-input &machine.movements, machine.packet
}

const __Released 0x80
const __Shift-keys 3
const __Control-key 4

# By scancode. A blank is a key that gives nothing, or is named below.
const __Plain-keys "  1234567890-=  qwertyuiop[]  asdfghjkl;'` \\zxcvbnm,./ *"
const __Shifted-keys "  !@#$%^&*()_+  QWERTYUIOP{}  ASDFGHJKL:\"~ |ZXCVBNM<>? *"

# The prefix of the keys that came later, 0xe0, looks like the release of a key that there is not.
fn __note-scancode scancode: int {
  var machine: (addr __machine) <- __machine
  var pressed: int <- copy scancode
  pressed <- and 0x7f
  var modifier: int <- __choose 0, pressed, 0x2a/left-shift, 1
  modifier <- __choose modifier, pressed, 0x36/right-shift, 2
  modifier <- __choose modifier, pressed, 0x1d, __Control-key
  or-with machine.modifiers, modifier
  {
    break-if scancode < __Released
    xor-with machine.modifiers, modifier
    return
  }
  var key: int <- __key-for scancode, machine.modifiers
  break-if key = 0
  __add-input &machine.keys, key
}

fn __key-for scancode: int, modifiers: int -> _: int {
  var arrow: int <- __choose 0, scancode, 0x4b/left, 0x80
  arrow <- __choose arrow, scancode, 0x50/down, 0x81
  arrow <- __choose arrow, scancode, 0x48/up, 0x82
  arrow <- __choose arrow, scancode, 0x4d/right, 0x83
  {
    break-if arrow = 0
    return arrow
  }
  var shift: int <- copy modifiers
  shift <- and __Shift-keys
  {
    break-if shift = 0
    var shifted: int <- __key-in __Shifted-keys, scancode
    return shifted
  }
  var key: int <- __key-in __Plain-keys, scancode
  {
    break-if modifiers = 0
    key <- __with-control key
  }
  return key
}

fn __key-in keys: (addr array byte), scancode: int -> _: int {
  var key: int <- copy 0
  {
    var count: int <- length keys
    break-if scancode >= count
    var letter: byte <- copy-byte keys[scancode]
    break-if letter = ' '
    key <- copy letter
  }
  key <- __choose key, scancode, 0x01, 0x1b/escape
  key <- __choose key, scancode, 0x0e, __Backspace
  key <- __choose key, scancode, 0x0f, '\t'
  key <- __choose key, scancode, 0x1c, '\n'
  key <- __choose key, scancode, 0x39, ' '
  return key
}

fn __with-control key: int -> _: int {
  var result: int <- __choose 0, key, '\n', '\r'
  result <- __choose result, key, '\\', 0x1c
  result <- __choose result, key, '/', 0x1f
  result <- __choose result, key, ' ', ' '
  {
    break-if key < 'a'
    break-if key > 'z'
    result <- copy key
    result <- and 0x1f
  }
  return result
}
