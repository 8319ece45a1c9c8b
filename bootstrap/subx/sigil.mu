# Sigils: `%eax`, `*eax`, `*Label`, `*(...)` and `*[...]`.
# Each fills the operand slots that the same address would fill if it were written out in bare words.

# Reads the current word, which starts with `%` or `*`. Its metadata is ignored.
fn add-sigil self: (addr assembler) {
  var text: (addr array byte) <- lookup self.sources.text.bytes
  var start: int <- copy self.word.start
  start <- increment
  {
    break-if self.word.initial != '%'
    var named: int <- find-register self, start, self.word.datum-end
    {
      break-if named != Not-found
      refuse-word self, "this is not a register"
    }
    named <- and 7
    fill-mod-and-rm self, Mod-direct, named
    return
  }
  var storage: address-sum
  var sum: (addr address-sum) <- address storage
  copy-to sum.index, Esp
  var bracket: int <- byte-at text, start
  {
    var closer: int <- closing-bracket bracket
    break-if closer = Not-found
    start <- increment
    parse-address-sum self, start, closer, sum
    {
      break-if bracket != '['
      fill-shortest-address self, sum
      return
    }
    fill-classic-address self, sum
    return
  }
  {
    var register: int <- find-register self, start, self.word.datum-end
    break-if register = Not-found
    check-address-register self, register
    copy-to sum.base, register
    fill-classic-address self, sum
    return
  }
  {
    break-if bracket != '"'
    refuse-word self, "this is not an address"
  }
  var meaning: int, value: int <- parse-field self, start, Kind-disp32
  fill-mod-and-rm self, Mod-indirect, Ebp
  fill-slot self, Kind-disp32, meaning, value
}

# sum = register ["+" register ["<<" number]] [("+" | "-" | "+" "-") number]
fn parse-address-sum self: (addr assembler), start: int, closer: int, sum: (addr address-sum) {
  copy-to self.position, start
  var base: int <- take-register self
  check-address-register self, base
  copy-to sum.base, base
  var plus?: boolean <- take-sign self, "+"
  {
    break-if plus? = 0/false
    var register: int <- take-register self
    break-if register = Not-found
    parse-index self, register, sum
    plus? <- take-sign self, "+"
  }
  {
    var minus?: boolean <- take-sign self, "-"
    plus? <- or minus?
    break-if plus? = 0/false
    var offset: int <- take-number self, minus?, Kind-disp32
    copy-to sum.offset, offset
  }
  expect-end-of-address self, closer
}

fn expect-end-of-address self: (addr assembler), closer: int {
  var text: (addr array byte) <- lookup self.sources.text.bytes
  var end: int, last: int <- skip-blanks text, self.position
  copy-to self.position, self.word.end
  # Existing programs have a stray second parenthesis, so it cannot be an error.
  var stray?: boolean <- range-is? text, end, self.word.datum-end, "))"
  {
    break-if last != closer
    end <- increment
    {
      break-if end = self.word.datum-end
      break-if stray? != 0/false
      refuse-word self, "only metadata can follow an address"
    }
    return
  }
  refuse-word self, "this is not an address"
}

fn parse-index self: (addr assembler), register: int, sum: (addr address-sum) {
  check-address-register self, register
  {
    break-if register != Esp
    refuse-word self, "esp cannot be an index"
  }
  copy-to sum.index, register
  var shifted?: boolean <- take-sign self, "<<"
  break-if shifted? = 0/false
  var scale: int <- take-number self, 0/false, Kind-scale
  copy-to sum.scale, scale
}

fn check-address-register self: (addr assembler), register: int {
  compare register, First-byte-register
  break-if-addr<
  refuse-word self, "an address needs one of the eight 32-bit registers"
}

# Moves past `sign` if it comes next.
fn take-sign self: (addr assembler), sign: (addr array byte) -> _: boolean {
  var text: (addr array byte) <- lookup self.sources.text.bytes
  var start: int, initial: int <- skip-blanks text, self.position
  var next?: boolean <- range-starts-with? text, start, self.word.datum-end, sign
  {
    break-if next? = 0/false
    var string: (addr array byte) <- copy sign
    var size: int <- length string
    start <- add size
    copy-to self.position, start
  }
  return next?
}

# Moves past a register's name if one comes next. Returns its id, or Not-found.
fn take-register self: (addr assembler) -> _: int {
  var start: int, end: int <- next-token-range self
  var register: int <- find-register self, start, end
  {
    break-if register = Not-found
    copy-to self.position, end
  }
  return register
}

fn take-number self: (addr assembler), negative?: boolean, kind: int -> _: int {
  var start: int, end: int <- next-token-range self
  var number: int <- parse-signed-digits self, start, end, negative?, kind
  copy-to self.position, end
  return number
}

# Where the next run of letters and digits starts and ends.
fn next-token-range self: (addr assembler) -> _: int, _: int {
  var text: (addr array byte) <- lookup self.sources.text.bytes
  var start: int, initial: int <- skip-blanks text, self.position
  var end: int <- copy start
  end <- decrement
  {
    end <- increment
    var next: (addr byte) <- index text, end
    var character: byte <- copy-byte *next
    break-if character < '0'
    loop-if character <= '9'
    var letter: int <- copy character
    letter <- or 0x20/lower-case
    break-if letter < 'a'
    loop-if letter <= 'z'
  }
  return start, end
}

# `*(...)` never takes a disp8, and always takes a SIB byte and a disp32 for esp, ebp or an index.
fn fill-classic-address self: (addr assembler), sum: (addr address-sum) {
  {
    break-if sum.base = Esp
    break-if sum.base = Ebp
    break-if sum.index != Esp
    {
      break-if sum.offset = 0
      fill-mod-and-rm self, Mod-disp32, sum.base
      fill-number self, Kind-disp32, sum.offset
      return
    }
    fill-mod-and-rm self, Mod-indirect, sum.base
    return
  }
  fill-sib self, Mod-disp32, sum
  fill-number self, Kind-disp32, sum.offset
}

fn fill-shortest-address self: (addr assembler), sum: (addr address-sum) {
  var mode: int <- fill-shortest-displacement self, sum
  {
    break-if sum.base = Esp
    break-if sum.index != Esp
    fill-mod-and-rm self, mode, sum.base
    return
  }
  fill-sib self, mode, sum
}

# Returns the mod that goes with it.
fn fill-shortest-displacement self: (addr assembler), sum: (addr address-sum) -> _: int {
  {
    break-if sum.offset != 0
    break-if sum.base = Ebp
    return Mod-indirect
  }
  {
    break-if sum.offset < -0x80
    break-if sum.offset > 0x7f
    fill-number self, Kind-disp8, sum.offset
    return Mod-disp8
  }
  fill-number self, Kind-disp32, sum.offset
  return Mod-disp32
}

fn fill-sib self: (addr assembler), mode: int, sum: (addr address-sum) {
  fill-mod-and-rm self, mode, Esp
  fill-number self, Kind-base, sum.base
  fill-number self, Kind-index, sum.index
  fill-number self, Kind-scale, sum.scale
}

fn fill-mod-and-rm self: (addr assembler), mode: int, register: int {
  fill-number self, Kind-mod, mode
  fill-number self, Kind-rm32, register
}
