# Sigils: `%eax`, `*eax`, `*Label`, `*(...)` and `*[...]`.
# Each fills the operand slots that the same address would fill if it were written out in bare words.

# Reads the current word, which starts with `%` or `*`. Its metadata is ignored.
fn add-sigil self: (addr assembler) {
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
  var sum: address-sum
  copy-to sum.base, Not-found
  copy-to sum.index, Esp
  var bracket: int <- copy self.sources.text.bytes[start]
  {
    var closer: int <- closing-bracket bracket
    break-if closer = Not-found
    start <- increment
    var end: int <- end-of-terms self, bracket
    parse-address-sum self, start, end, &sum
    {
      break-if sum.base != Not-found
      fill-address-without-base self, &sum
      return
    }
    {
      break-if bracket != '['
      fill-shortest-address self, &sum
      return
    }
    fill-classic-address self, &sum
    return
  }
  {
    var register: int <- find-register self, start, self.word.datum-end
    break-if register = Not-found
    check-address-register self, register
    copy-to sum.base, register
    fill-classic-address self, &sum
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
  var end: int <- copy self.word.datum-end
  {
    # Existing programs have a stray second parenthesis, so it cannot be an error.
    break-if bracket != '('
    var stray?: boolean <- range-ends-with? self.sources.text.bytes, self.word.start, end, "))"
    break-unless stray?
    end <- decrement
  }
  end <- decrement
  var closer: int <- closing-bracket bracket
  {
    break-if self.sources.text.bytes[end] = closer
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
  var text: (addr array byte) <- copy self.sources.text.bytes
  var negative?: boolean <- copy 0/false
  {
    var start: int, token-end: int <- next-sigil-token text, from, end
    {
      var minus?: boolean <- range-is? text, start, token-end, "-"
      break-unless minus?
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
    loop-if negative?
    var plus?: boolean <- range-is? text, start, token-end, "+"
    loop-if plus?
    refuse-address self
  }
}

# Returns where the term ends, with any shift.
fn add-address-term self: (addr assembler), start: int, token-end: int, end: int, negative?: boolean, sum: (addr address-sum) -> _: int {
  var wide: wide
  var register: int <- find-register self, start, token-end
  {
    break-if register = Not-found
    break-if negative?
    var term-end: int <- add-address-register self, register, token-end, end, sum
    return term-end
  }
  {
    var amount?: boolean <- parse-sigil-amount self, start, token-end, &wide
    break-unless amount?
    {
      break-unless negative?
      negate-wide &wide
    }
    {
      var valid?: boolean <- add-wide &sum.offset, &wide
      break-if valid?
      refuse-word self, "this number is out of range"
    }
    check-fits self, &sum.offset, Kind-disp32
    return token-end
  }
  {
    break-if negative?
    break-if sum.label != 0
    var label?: boolean <- label-spelling? self.sources.text.bytes, start, token-end
    break-unless label?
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
  {
    var number?: boolean <- parse-wide self.sources.text.bytes, start, end, out
    break-unless number?
    return 1/true
  }
  {
    var too-large?: boolean <- hex-digits? self.sources.text.bytes, start, end
    break-unless too-large?
    refuse-word self, "this number is out of range"
  }
  {
    var amount?: boolean <- computed? self.sources.text.bytes, start, end
    break-if amount?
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
  var start: int, token-end: int <- next-sigil-token self.sources.text.bytes, from, end
  var shifted?: boolean <- range-is? self.sources.text.bytes, start, token-end, "<<"
  {
    break-if shifted?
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
    break-if shifted?
    return from
  }
  start, token-end <- next-sigil-token self.sources.text.bytes, token-end, end
  var wide: wide
  {
    break-if start = token-end
    var amount?: boolean <- parse-sigil-amount self, start, token-end, &wide
    break-unless amount?
    check-fits self, &wide, Kind-scale
    copy-to sum.scale, wide.low
    return token-end
  }
  refuse-address self
  return end
}

fn check-address-register self: (addr assembler), register: int {
  break-if register u< First-byte-register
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
