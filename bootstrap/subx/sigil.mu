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
  copy-to sum.base, Not-found
  copy-to sum.index, Esp
  var bracket: int <- byte-at text, start
  {
    var closer: int <- closing-bracket bracket
    break-if closer = Not-found
    start <- increment
    var end: int <- end-of-terms self, bracket
    parse-address-sum self, start, end, sum
    {
      break-if sum.base != Not-found
      fill-address-without-base self, sum
      return
    }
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

# Where the closing bracket is.
fn end-of-terms self: (addr assembler), bracket: int -> _: int {
  var text: (addr array byte) <- lookup self.sources.text.bytes
  var end: int <- copy self.word.datum-end
  {
    # Existing programs have a stray second parenthesis, so it cannot be an error.
    break-if bracket != '('
    var stray?: boolean <- range-ends-with? text, self.word.start, end, "))"
    break-if stray? = 0/false
    end <- decrement
  }
  end <- decrement
  var closer: int <- closing-bracket bracket
  var last: int <- byte-at text, end
  {
    break-if last = closer
    refuse-address self
  }
  return end
}

fn refuse-address self: (addr assembler) {
  refuse-word self, "this is not an address"
}

# terms = term {("+" | "-") term}
# term  = register ["<<" amount] | label | ["-"] amount
fn parse-address-sum self: (addr assembler), from: int, end: int, sum: (addr address-sum) {
  var text: (addr array byte) <- lookup self.sources.text.bytes
  var negative?: boolean <- copy 0/false
  {
    var start: int, token-end: int <- next-sigil-token text, from, end
    {
      var minus?: boolean <- range-is? text, start, token-end, "-"
      break-if minus? = 0/false
      negative? <- xor 1
      start, token-end <- next-sigil-token text, token-end, end
    }
    {
      break-if start != token-end
      refuse-address self
    }
    token-end <- add-address-term self, start, token-end, end, negative?, sum
    start, token-end <- next-sigil-token text, token-end, end
    break-if start = token-end
    copy-to from, token-end
    negative? <- range-is? text, start, token-end, "-"
    loop-if negative? != 0/false
    var plus?: boolean <- range-is? text, start, token-end, "+"
    loop-if plus? != 0/false
    refuse-address self
  }
}

# Returns where the term ends, with any shift.
fn add-address-term self: (addr assembler), start: int, token-end: int, end: int, negative?: boolean, sum: (addr address-sum) -> _: int {
  var storage: wide
  var amount: (addr wide) <- address storage
  var register: int <- find-register self, start, token-end
  {
    break-if register = Not-found
    break-if negative? != 0/false
    var term-end: int <- add-address-register self, register, token-end, end, sum
    return term-end
  }
  {
    var amount?: boolean <- parse-sigil-amount self, start, token-end, amount
    break-if amount? = 0/false
    {
      break-if negative? = 0/false
      negate-wide amount
    }
    var offset: (addr wide) <- get sum, offset
    {
      var valid?: boolean <- add-wide offset, amount
      break-if valid? != 0/false
      refuse-word self, "this number is out of range"
    }
    check-fits self, offset, Kind-disp32
    return token-end
  }
  {
    break-if negative? != 0/false
    break-if sum.label != 0
    var text: (addr array byte) <- lookup self.sources.text.bytes
    var label?: boolean <- label-spelling? text, start, token-end
    break-if label? = 0/false
    var label: int <- intern-label self, start, token-end
    break-if label < Reserved-count
    copy-to sum.label, label
    return token-end
  }
  refuse-address self
  return end
}

# Returns whether the term is an amount. Here even a word such as `abc` is a number.
fn parse-sigil-amount self: (addr assembler), start: int, end: int, out: (addr wide) -> _: boolean {
  var text: (addr array byte) <- lookup self.sources.text.bytes
  {
    var number?: boolean <- parse-wide text, start, end, out
    break-if number? = 0/false
    return 1/true
  }
  {
    var too-large?: boolean <- hex-digits? text, start, end
    break-if too-large? = 0/false
    refuse-word self, "this number is out of range"
  }
  {
    var amount?: boolean <- computed? text, start, end
    break-if amount? != 0/false
    var id: int <- find-constant self, start, end
    break-if id != Not-found
    return 0/false
  }
  evaluate-amount self, start, end, out
  return 1/true
}

# The first register without a shift is the base. Returns where the term ends.
fn add-address-register self: (addr assembler), register: int, from: int, end: int, sum: (addr address-sum) -> _: int {
  check-address-register self, register
  var text: (addr array byte) <- lookup self.sources.text.bytes
  var start: int, token-end: int <- next-sigil-token text, from, end
  var shifted?: boolean <- range-is? text, start, token-end, "<<"
  {
    break-if shifted? != 0/false
    break-if sum.base != Not-found
    copy-to sum.base, register
    return from
  }
  {
    break-if register != Esp
    refuse-word self, "esp cannot be an index"
  }
  {
    break-if sum.index = Esp
    refuse-address self
  }
  copy-to sum.index, register
  {
    break-if shifted? != 0/false
    return from
  }
  start, token-end <- next-sigil-token text, token-end, end
  var storage: wide
  var shift: (addr wide) <- address storage
  {
    break-if start = token-end
    var amount?: boolean <- parse-sigil-amount self, start, token-end, shift
    break-if amount? = 0/false
    check-fits self, shift, Kind-scale
    copy-to sum.scale, shift.low
    return token-end
  }
  refuse-address self
  return end
}

fn check-address-register self: (addr assembler), register: int {
  compare register, First-byte-register
  break-if-addr<
  refuse-word self, "an address needs one of the eight 32-bit registers"
}

fn fill-address-without-base self: (addr assembler), sum: (addr address-sum) {
  fill-whole-offset self, sum
  {
    break-if sum.index != Esp
    fill-mod-and-rm self, Mod-indirect, Ebp
    return
  }
  copy-to sum.base, Ebp
  fill-sib self, Mod-indirect, sum
}

fn fill-whole-offset self: (addr assembler), sum: (addr address-sum) {
  {
    break-if sum.label != 0
    fill-number self, Kind-disp32, sum.offset.low
    return
  }
  fill-slot self, Kind-disp32, Means-label, sum.label
  copy-to self.addend, sum.offset.low
}

# `*(...)` never takes a disp8, and always takes a SIB byte and a disp32 for esp, ebp or an index.
fn fill-classic-address self: (addr assembler), sum: (addr address-sum) {
  {
    break-if sum.base = Esp
    break-if sum.base = Ebp
    break-if sum.index != Esp
    {
      break-if sum.offset.low != 0
      break-if sum.label != 0
      fill-mod-and-rm self, Mod-indirect, sum.base
      return
    }
    fill-mod-and-rm self, Mod-disp32, sum.base
    fill-whole-offset self, sum
    return
  }
  fill-sib self, Mod-disp32, sum
  fill-whole-offset self, sum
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
    break-if sum.label != 0
    var offset: int <- copy sum.offset.low
    {
      break-if offset != 0
      break-if sum.base = Ebp
      return Mod-indirect
    }
    break-if offset < -0x80
    break-if offset > 0x7f
    fill-number self, Kind-disp8, offset
    return Mod-disp8
  }
  fill-whole-offset self, sum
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
