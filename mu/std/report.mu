# Run-time errors.
#
# A failed check or a fault flushes standard output, says on standard error what
# happened and which calls led there, and exits with status 1. The calls come from
# the line table (docs/marks.md), so a stripped program gives only the message.

# Ends the program as a failed run-time check does: `message` and the chain of
# calls go to standard error, and the status is 1.
fn abort message: (addr array byte) {
  var text: int <- copy message
  __fail "%s", text, 0
}

# Reports an error and exits. In `format`, each `%d` is a number and each `%s` a
# string; they stand for `first` and then `second`.
sig __fail format: (addr array byte), first: int, second: int

# The address of the line table.
sig __line-table -> _: int

fn __index-failed position: int, count: int {
  __fail "index %d is out of bounds for an array of length %d", position, count
}

fn __offset-failed offset: int, size: int {
  __fail "offset %d is out of bounds for an array of %d bytes", offset, size
}

fn __position-overflowed position: int, element-size: int {
  __fail "index %d is out of bounds for any array with elements of size %d", position, element-size
}

fn __null-failed {
  __fail "null address", 0, 0
}

fn __lookup-failed {
  __fail "lookup failed: the handle does not match its allocation", 0, 0
}

const __Innermost-calls 16
const __Outermost-calls 4

# `code`, `stack` and `frame` are eip, esp and ebp at the point of failure.
fn __report format: (addr array byte), first: int, second: int, code: int, stack: int, frame: int {
  __start-report
  __put-string "error: "
  __print-line format, first, second
  var count: int <- __print-calls code, stack, frame, 0, __Innermost-calls
  var resume: int <- copy count
  resume <- subtract __Outermost-calls
  var hidden: int <- copy resume
  hidden <- subtract __Innermost-calls
  {
    break-if hidden <= 0
    __print-line "  ... %d more calls", hidden, 0
  }
  {
    break-if hidden > 0
    resume <- copy __Innermost-calls
  }
  __print-calls code, stack, frame, resume, count
  exit 1
}

# Each line is flushed, because walking a damaged stack may end the program.
fn __print-line format: (addr array byte), first: int, second: int {
  var next: int <- __data format
  var end: int <- length format
  end <- add next
  {
    break-if next = end
    var letter: int <- __byte-at next
    {
      break-if letter = '%'
      __put next, 1
    }
    next <- increment
    loop-if letter != '%'
    letter <- __byte-at next
    next <- increment
    {
      break-if letter != 'd'
      __put-decimal first
    }
    {
      break-if letter != 's'
      var text: (addr array byte) <- copy first
      __put-safely text
    }
    copy-to first, second
    loop
  }
  __put-string "\n"
  __flush-output
}

# Walks the calls from the innermost out, prints those numbered from `first` up
# to `limit`, and returns how many there are. The library's private functions
# do not count. The stack only ever unwinds upwards, so the walk ends.
fn __print-calls code: int, stack: int, frame: int, first: int, limit: int -> _: int {
  var count: int <- copy 0
  {
    var row: (addr __row) <- __find-row code
    break-if row = 0
    var place: (addr __place) <- copy row.place
    count <- __print-inlined-calls place, row.line, count, first, limit
    var return-slot: int, frame-slot: int <- __find-slots place, code, stack, frame
    break-if return-slot u< stack
    var slot: (addr int) <- copy return-slot
    copy-to code, *slot
    decrement code  # into the call instruction
    copy-to stack, return-slot
    add-to stack, 4
    loop-if frame-slot = 0
    slot <- copy frame-slot
    copy-to frame, *slot
    loop
  }
  return count
}

# Where the return address is, and where the caller's ebp is (0: still in ebp).
fn __find-slots place: (addr __place), code: int, stack: int, frame: int -> _: int, _: int {
  var return-slot: int <- copy place.return-offset
  {
    break-if return-slot < 0
    return-slot <- add stack
    var frame-slot: int <- copy place.ebp-offset
    {
      break-if frame-slot >= 0
      return return-slot, 0
    }
    frame-slot <- add stack
    return return-slot, frame-slot
  }
  var instruction: (addr byte) <- copy code
  var opcode: byte <- copy-byte *instruction
  {
    break-if opcode != 0x55/push-ebp
    return stack, 0
  }
  return-slot <- copy frame
  return-slot <- add 4
  return return-slot, frame
}

# Prints a place and each call that it was inlined at. Returns the new `count`.
fn __print-inlined-calls place: (addr __place), line: int, count: int, first: int, limit: int -> _: int {
  {
    {
      var private?: boolean <- __private? place
      break-if private?
      increment count
      break-if count <= first
      break-if count > limit
      var function: (addr array byte) <- copy place.function
      __put-string "  at "
      __put-safely function
      __print-line " (%s:%d)", place.file, line
    }
    break-if place.site = 0
    var site: (addr __site) <- copy place.site
    copy-to line, site.line
    var caller: (addr __place) <- copy site.caller
    copy-to place, caller
    loop
  }
  return count
}

# Whether the place is in one of the library's `__` functions. A program may use such names too.
fn __private? place: (addr __place) -> _: boolean {
  {
    var start: int <- __first-letters place.file
    break-if start != 0x2f647473/std-slash
    start <- __first-letters place.function
    start <- and 0xffff
    break-if start != 0x5f5f/two-underscores
    return 1/true
  }
  return 0/false
}

# The first four bytes of one of the table's strings, which are padded to whole words.
fn __first-letters string: int -> _: int {
  add-to string, 4
  var letters: (addr int) <- copy string
  return *letters
}

# The row that covers `code`, or null.
fn __find-row code: int -> _: (addr __row) {
  var table: int <- __line-table
  var row-count: (addr int) <- copy table
  var low: int <- copy 0
  var high: int <- copy *row-count
  var found: (addr __row) <- copy 0
  {
    break-if low >= high
    var middle: int <- copy low
    middle <- add high
    middle <- shift-right 1
    var position: int <- copy middle
    position <- multiply __Row-size
    position <- add table
    position <- add 4
    var row: (addr __row) <- copy position
    {
      break-if code u>= row.address
      high <- copy middle
    }
    loop-if high = middle
    low <- copy middle
    low <- increment
    found <- copy 0
    loop-if row.place = 0
    found <- copy row
    loop
  }
  return found
}

fn __put-string text: (addr array byte) {
  break-if text = 0
  var size: int <- length text
  var from: int <- __data text
  __put from, size
}

fn __put-decimal n: int {
  var __digits: __digits
  var from: int, size: int <- __format-decimal n, &__digits
  __put from, size
}

# Prints `text` with `?` for each control character but newline and tab.
fn __put-safely text: (addr array byte) {
  break-if text = 0
  var next: int <- __data text
  var left: int <- length text
  {
    break-if left = 0
    var size: int <- __control-size next, left
    {
      break-if size = 0
      __put-string "?"
    }
    {
      break-if size != 0
      size <- increment
      __put next, size
    }
    next <- add size
    left <- subtract size
    loop
  }
}

# The size of the control character that starts `left` bytes of text, or 0 if none does.
fn __control-size start: int, left: int -> _: int {
  var letter: int <- __byte-at start
  {
    # UTF-8 writes the controls U+0080 to U+009F as c2 and then that byte.
    break-if letter != 0xc2
    break-if left = 1
    increment start
    var second: int <- __byte-at start
    second <- and 0xe0
    break-if second != 0x80
    return 2
  }
  {
    break-if letter = 0x7f/delete
    {
      break-if letter = '\n'
      break-if letter = '\t'
      break-if letter >= ' '
      return 1
    }
    return 0
  }
  return 1
}
