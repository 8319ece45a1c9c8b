# The real screen and keyboard.
#
# The screen is standard output, driven by xterm's escape sequences. Rows and columns
# count from 1, and colours are xterm's 256. A function that takes a screen calls
# its twin here when that screen is null.

# Prints the bytes of `letter`, up to the first that is zero.
fn print-code-point-utf8-to-real-screen letter: code-point-utf8 {
  {
    break-if letter < ' '
    break-if letter > 0xff
    var output: (addr __output) <- __output-state
    var to: int <- copy output.used
    break-if to >= output.capacity
    increment output.used
    to <- add output.buffer
    var here: (addr byte) <- copy to
    var only: byte <- copy-byte letter
    copy-byte-to *here, only
    return
  }
  var bytes: (addr code-point-utf8) <- address letter
  var from: int <- copy bytes
  var size: int <- __count-until from, 4, 0
  __print 0/screen, from, size
}

# Switches to the terminal's alternate screen, and clears it.
fn enable-screen-grid-mode {
  __flush-standard-files
  print-string 0/screen, "\x1b[?1049h"
  clear-real-screen
}

# Switches back from the alternate screen.
fn enable-screen-type-mode {
  print-string 0/screen, "\x1b[?1049l"
}

# The rows and columns of the terminal, or two zeros if there is none.
fn real-screen-size -> _: int, _: int {
  var answer: (array int 2)
  var first: (addr int) <- index answer, 0
  __ask-terminal __Get-window-size, first
  var rows: int <- copy *first
  rows <- and 0xffff
  var columns: int <- copy *first
  columns <- shift-right 16
  return rows, columns
}

# Clears the screen and moves the cursor to the top left.
fn clear-real-screen {
  print-string 0/screen, "\x1b[H\x1b[2J"
}

# Moves the cursor.
fn move-cursor-on-real-screen row: int, column: int {
  __print-between "\x1b[", row, ";"
  __print-between "", column, "H"
}

# Sets the colours of later text.
fn start-color-on-real-screen foreground: int, background: int {
  __print-between "\x1b[38;5;", foreground, "m"
  __print-between "\x1b[48;5;", background, "m"
}

# Makes later text bold.
fn start-bold-on-real-screen {
  print-string 0/screen, "\x1b[1m"
}

# Underlines later text.
fn start-underline-on-real-screen {
  print-string 0/screen, "\x1b[4m"
}

# Swaps the colours of later text.
fn start-reverse-video-on-real-screen {
  print-string 0/screen, "\x1b[7m"
}

# Makes later text blink.
fn start-blinking-on-real-screen {
  print-string 0/screen, "\x1b[5m"
}

# Makes later text plain.
fn reset-formatting-on-real-screen {
  print-string 0/screen, "\x1b(B\x1b[m"
}

# Hides the cursor.
fn hide-cursor-on-real-screen {
  print-string 0/screen, "\x1b[?25l"
}

# Shows the cursor.
fn show-cursor-on-real-screen {
  print-string 0/screen, "\x1b[?12l\x1b[?25h"
}

# Makes each key arrive as it is pressed, without echo. Ctrl-C still interrupts.
# A run-time error switches back.
sig enable-keyboard-immediate-mode

# Makes keys arrive a line at a time again, with echo.
sig enable-keyboard-type-mode

# Waits for input and takes up to four bytes of it, the first lowest; 0 at the end. On
# a terminal that is one key: the up arrow is 0x415b1b. From a pipe it is four bytes.
fn read-key-from-real-keyboard -> _: code-point-utf8 {
  var storage: (stream byte 4)
  var bytes: (addr stream byte) <- address storage
  __read-descriptor __Stdin, bytes
  var start: int, end: int <- __unread-range bytes
  var key: code-point-utf8 <- __pack start, end
  return key
}

# Appends the next line of standard input, with its newline, to `out`; nothing at the end.
fn read-line-from-real-keyboard out: (addr stream byte) {
  # Refilling the buffer of `Stdin` would hide bytes from the other readers.
  var stdin: (addr buffered-file) <- __stdin
  var in: (addr stream byte) <- __buffer stdin
  {
    var complete?: boolean <- __move-line in, out
    break-if complete? != 0/false
    in <- __read-ahead
    var ended?: boolean <- stream-empty? in
    loop-if ended? = 0/false
  }
}

const __Set-terminal-settings 0x5402
const __Get-window-size 0x5413

sig __stdin -> _: (addr buffered-file)

# The terminal's descriptor, opened on first use.
sig __terminal -> _: int
sig __flush-standard-files

fn __print-between before: (addr array byte), n: int, after: (addr array byte) {
  print-string 0/screen, before
  print-int32-decimal 0/screen, n
  print-string 0/screen, after
}

# Standard input stands in when the process has no controlling terminal.
fn __open-terminal descriptor: (addr int), path: int -> _: int {
  {
    break-if *descriptor >= 0
    var opened: int <- __system-call __Sys-open, path, 2/read-write, 0
    copy-to *descriptor, opened
    break-if opened >= 0
    copy-to *descriptor, __Stdin
  }
  return *descriptor
}

fn __ask-terminal request: int, argument: (addr int) -> _: int {
  var descriptor: int <- __terminal
  var start: int <- copy argument
  var status: int <- __system-call __Sys-ioctl, descriptor, request, start
  return status
}

# Masks the terminal's input and local flags, then sets more.
fn __change-keyboard keep-input: int, keep-local: int, set-input: int, set-local: int {
  var settings: (array int 16)
  var input-flags: (addr int) <- index settings, 0
  var local-flags: (addr int) <- index settings, 3
  var status: int <- __ask-terminal __Get-terminal-settings, input-flags
  break-if status < 0
  and-with *input-flags, keep-input
  or-with *input-flags, set-input
  and-with *local-flags, keep-local
  or-with *local-flags, set-local
  __ask-terminal __Set-terminal-settings, input-flags
}
