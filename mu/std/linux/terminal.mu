# The terminal's modes, and its keyboard.
#
# However a program ends, short of SIGKILL, the terminal is put back as it was found: the keyboard's settings,
# the main screen and the cursor. The same happens while Ctrl-Z has the program stopped.

# Switches to the terminal's alternate screen, and clears it.
fn enable-screen-grid-mode {
  __flush-standard-files
  var terminal: (addr __terminal) <- __guard-terminal
  copy-to terminal.alternate-screen?, 1/true
  print-string 0/screen, __Enter-alternate-screen
  print-string 0/screen, __Clear-screen
}

# Switches back from the alternate screen.
fn enable-screen-type-mode {
  print-string 0/screen, __Leave-alternate-screen
  __flush-output
  var terminal: (addr __terminal) <- __terminal
  copy-to terminal.alternate-screen?, 0/false
}

# Makes each key arrive as it is pressed, without echo. Ctrl-C still interrupts.
sig enable-keyboard-immediate-mode

# Gives the keyboard the settings that it had before immediate mode: keys arrive a line at a time, with echo.
sig enable-keyboard-type-mode

# Waits for a key on standard input, or gives -1 at the end. A key of up to four bytes is those bytes, the first lowest:
# `a` is 0x61, and the up arrow, ESC [ A, is 0x415b1b. A longer one is 0x9b, its last byte and its first two numbers:
# Ctrl-Up, ESC [ 1 ; 5 A, is 0x0501419b.
fn next-key -> _: int {
  var in: (addr buffered-file) <- __standard-input
  var first: code-point-utf8 <- read-code-point-utf8-buffered in
  var key: int <- copy first
  {
    break-if key != __Escape
    var second: int <- __peek-rest-of-key in
    break-if second = End-of-input
    break-if second = __Escape
    break-if second >= 0xf0/too-long-to-fit
    {
      break-if second != '['
      key <- __control-sequence in
      return key
    }
    # Alt and a character, or ESC O and a letter.
    var letter: code-point-utf8 <- read-code-point-utf8-buffered in
    letter <- shift-left 8
    key <- or letter
    break-if second != 'O'
    key <- __add-rest-of-key in, key, 2
  }
  return key
}

const __Escape 0x1b
const __Control-sequence 0x9b

# The bytes of one key come together, so an escape with nothing after it for this long is the Escape key.
const __Key-milliseconds 25

const __Enter-alternate-screen "\x1b[?1049h"
const __Leave-alternate-screen "\x1b[?1049l"
const __Clear-screen "\x1b[H\x1b[2J"
const __Hide-cursor "\x1b[?25l"
const __Show-cursor "\x1b[?12l\x1b[?25h"
const __Plain-text "\x1b(B\x1b[m"

const __Set-terminal-settings 0x5402
const __Get-window-size 0x5413

# The kernel's struct termios. After the flags come a byte and 19 control characters.
type __terminal-settings {
  input-flags: int
  output-flags: int
  control-flags: int
  local-flags: int
  up-to-erase: int
  # VKILL, VEOF, VTIME and VMIN.
  up-to-minimum: int
  up-to-suspend: int
  up-to-word-erase: int
  rest: int
}

# What the program has changed.
type __terminal {
  immediate?: boolean
  alternate-screen?: boolean
  cursor-hidden?: boolean
  # Whether the changes are undone for now, because the program is stopped or ending.
  restored?: boolean
  guarded?: boolean
  found: __terminal-settings
  immediate: __terminal-settings
}

sig __terminal -> _: (addr __terminal)

# The terminal's descriptor, opened on first use.
sig __terminal-descriptor -> _: int

# Makes the program's end call `__undo-terminal`. Returns the address of `__on-signal`.
sig __restore-terminal-at-exit -> _: int

# The next byte if it is there or comes at once, or else -1.
fn __peek-rest-of-key in: (addr buffered-file) -> _: int {
  {
    var size: int <- __read-ahead-size in
    break-if size > 0
    var ready: int <- __poll-one __Stdin, __Can-read, __Key-milliseconds
    break-if ready > 0
    return End-of-input
  }
  var next: int <- peek-byte-buffered in
  return next
}

# Takes the next byte, if it is printable, as the one numbered `position` in `key`.
fn __add-rest-of-key in: (addr buffered-file), key: int, position: int -> _: int {
  {
    var next: int <- __peek-rest-of-key in
    break-if next < ' '
    break-if next > '~'
    read-byte-buffered in
    shift-left position, 3
    next <- shift-left position
    or-with key, next
  }
  return key
}

# Reads what follows an escape, from the `[` on. In ECMA-48 that is bytes from space to `?`, and a last one up to `~`.
fn __control-sequence in: (addr buffered-file) -> _: int {
  read-byte-buffered in
  var key: int <- copy 0x5b1b/escape-and-bracket
  var size: int <- copy 2
  var numbers: (array int 3)
  var which: int <- copy 0
  var last: int <- copy 0
  {
    var next: int <- __add-rest-of-key in, 0, 0
    break-if next = 0
    last <- copy next
    {
      break-if size >= 4
      var shift: int <- copy size
      shift <- shift-left 3
      next <- shift-left shift
      key <- or next
    }
    size <- increment
    break-if last > '?'
    {
      break-if last != ';'
      which <- increment
      which <- __minimum which, 2
    }
    loop-if last < '0'
    loop-if last > '9'
    var value: int <- copy numbers[which]
    value <- multiply 10
    value <- add last
    value <- subtract '0'
    value <- __minimum value, 0xff
    copy-to numbers[which], value
    loop
  }
  {
    # Linux's console sends ESC [ [ and a letter for F1 to F5.
    break-if key != 0x5b5b1b
    key <- __add-rest-of-key in, key, 3
  }
  {
    break-if size <= 4
    var number: (addr int) <- copy &numbers[1]
    key <- copy *number
    key <- shift-left 8
    number <- copy &numbers[0]
    key <- or *number
    key <- shift-left 8
    key <- or last
    key <- shift-left 8
    key <- or __Control-sequence
  }
  return key
}

# The rows and columns of the terminal, or two zeros if there is none.
fn __terminal-size -> _: int, _: int {
  var answer: __two-words
  var answer-address: (addr __two-words) <- copy &answer
  var start: int <- copy answer-address
  var descriptor: int <- __terminal-descriptor
  __system-call __Sys-ioctl, descriptor, __Get-window-size, start
  var rows: int <- copy answer.low
  rows <- and 0xffff
  shift-right answer.low, 16
  return rows, answer.low
}

# Standard input stands in when the process has no controlling terminal.
fn __open-terminal descriptor: (addr int), path: int -> _: int {
  {
    break-if *descriptor >= 0
    var opened: int <- __system-call __Sys-open, path, 0x80002/read-write-close-on-exec, 0
    opened <- __above-standard opened
    opened <- __maximum opened, __Stdin
    copy-to *descriptor, opened
  }
  return *descriptor
}

fn __is-terminal? descriptor: int -> _: boolean {
  var __terminal-settings: __terminal-settings
  var settings: (addr __terminal-settings) <- copy &__terminal-settings
  var answer: int <- copy settings
  var status: int <- __raw-system-call __Sys-ioctl, descriptor, __Get-terminal-settings, answer, 0, 0
  {
    break-if status = 0
    return 0/false
  }
  return 1/true
}

# This flushes nothing, so a signal's handler may call it.
fn __exchange-settings request: int, settings: (addr __terminal-settings) -> _: int {
  var descriptor: int <- __terminal-descriptor
  var start: int <- copy settings
  var status: int <- __raw-system-call __Sys-ioctl, descriptor, request, start, 0, 0
  return status
}

fn __start-immediate-mode keep-input: int, keep-local: int {
  __flush-output
  var terminal: (addr __terminal) <- __guard-terminal
  {
    break-if terminal.immediate?
    var status: int <- __exchange-settings __Get-terminal-settings, &terminal.found
    break-if status = 0
    return
  }
  var settings: (addr __terminal-settings) <- copy &terminal.immediate
  copy-object &terminal.found, settings
  and-with settings.input-flags, keep-input
  and-with settings.local-flags, keep-local
  and-with settings.up-to-minimum, 0xffff/no-time-limit
  or-with settings.up-to-minimum, 0x01000000/wait-for-one-byte
  copy-to terminal.immediate?, 1/true
  __exchange-settings __Set-terminal-settings, settings
}

# The flags are for a program that has no settings to go back to.
fn __start-type-mode set-input: int, set-local: int {
  __flush-output
  var terminal: (addr __terminal) <- __terminal
  {
    break-if terminal.immediate?
    var status: int <- __exchange-settings __Get-terminal-settings, &terminal.found
    {
      break-if status = 0
      return
    }
    var has: int <- copy terminal.found.local-flags
    has <- and 0xa/ICANON-ECHO
    break-if has = 0xa/ICANON-ECHO
    or-with terminal.found.input-flags, set-input
    or-with terminal.found.local-flags, set-local
  }
  __exchange-settings __Set-terminal-settings, &terminal.found
  copy-to terminal.immediate?, 0/false
}

# Arranges for every end of the program to put the terminal back.
fn __guard-terminal -> _: (addr __terminal) {
  var terminal: (addr __terminal) <- __terminal
  {
    break-if terminal.guarded?
    copy-to terminal.guarded?, 1/true
    __guard-signal __Signal-hang-up
    __guard-signal __Signal-interrupt
    __guard-signal __Signal-quit
    __guard-signal __Signal-broken-pipe
    __guard-signal __Signal-terminate
    __guard-signal __Signal-suspend
  }
  return terminal
}

# A signal that is ignored, as under `nohup`, or that SubX handles, stays so.
fn __guard-signal signal: int {
  var action: __signal-action
  var action-address: (addr __signal-action) <- copy &action
  var answer: int <- copy action-address
  var handler: int <- __restore-terminal-at-exit
  __raw-system-call __Sys-rt-sigaction, signal, 0, answer, 8/mask-size, 0
  break-if action.handler != __Default-action
  __handle-signal signal, handler
}

fn __on-signal signal: int {
  __raise signal
  # Only a stopped program comes back.
  __guard-signal signal
  var terminal: (addr __terminal) <- __terminal
  {
    break-unless terminal.immediate?
    __exchange-settings __Set-terminal-settings, &terminal.immediate
  }
  copy-to terminal.restored?, 0/false
  __send-to-terminal terminal.alternate-screen?, __Enter-alternate-screen
  __send-to-terminal terminal.cursor-hidden?, __Hide-cursor
}

fn __undo-terminal {
  var terminal: (addr __terminal) <- __terminal
  break-if terminal.restored?
  __send-to-terminal terminal.cursor-hidden?, __Show-cursor
  __send-to-terminal terminal.alternate-screen?, __Plain-text
  __send-to-terminal terminal.alternate-screen?, __Leave-alternate-screen
  {
    break-unless terminal.immediate?
    __exchange-settings __Set-terminal-settings, &terminal.found
  }
  # Only now, so that a second signal meanwhile does it all again.
  copy-to terminal.restored?, 1/true
}

# Writes past the buffer, which a signal may have found half changed. A file or a pipe gets nothing.
fn __send-to-terminal wanted?: boolean, text: (addr array byte) {
  break-unless wanted?
  var terminal?: boolean <- __is-terminal? __Stdout
  break-unless terminal?
  var from: int, size: int <- __string-bytes text
  __write-fully __Stdout, from, size
}
