# Keeps the rows that x86.mu lists, and finds them again. An opcode is read as one number: 0xf30f10.

fn define self: (addr assembler), list: (addr array byte), modrm: int, trailer: int, traits: int {
  var instruction-row: instruction-row
  copy-to instruction-row.modrm, modrm
  copy-to instruction-row.trailer, trailer
  copy-to instruction-row.traits, traits
  var end: int <- length list
  var position: int <- copy 0
  {
    position <- define-item self, list, position, &instruction-row
    loop-if position < end
  }
}

# Defines an item such as `0f71-0f72/246`, and returns where the next one starts.
fn define-item self: (addr assembler), list: (addr array byte), position: int, row: (addr instruction-row) -> _: int {
  var first: int
  var last: int
  var number: int, next: int, separator: int <- read-listed-number list, position
  copy-to first, number
  {
    break-if separator != '-'
    number, next, separator <- read-listed-number list, next
  }
  copy-to last, number
  # Read as hex, a list of middle fields has one in each four bits. A leading 0 counts too.
  var middles: int
  var count: int
  copy-to middles, 0x01234567
  copy-to count, 8
  {
    break-if separator != '/'
    copy-to position, next
    number, next, separator <- read-listed-number list, next
    copy-to middles, number
    copy-to count, next
    number <- copy position
    subtract-from count, number
    decrement count
  }
  {
    number <- copy middles
    number <- and 7
    define-range self, first, last, number, row
    shift-right middles, 4
    decrement count
    loop-if count > 0
  }
  return next
}

# Returns the hex number at `position`, the position after the character that ends it, and that character.
fn read-listed-number list: (addr array byte), position: int -> _: int, _: int, _: int {
  var number: int <- copy 0
  {
    var end: int <- length list
    break-if position >= end
    var character: int <- copy list[position]
    increment position
    var digit: int <- hex-digit-value character
    {
      break-if digit != Not-found
      return number, position, character
    }
    number <- shift-left 4
    number <- or digit
    loop
  }
  increment position
  return number, position, ' '
}

fn define-range self: (addr assembler), first: int, last: int, middle: int, row: (addr instruction-row) {
  var number: int <- row-number first, middle
  copy-object row, &self.rows[number]
  {
    var traits: int <- copy row.traits
    traits <- and Has-form-after-66
    break-if traits = 0
    define-form-after-66 self, first, middle, row
  }
  increment first
  loop-if first <= last
}

fn define-form-after-66 self: (addr assembler), opcode: int, middle: int, row: (addr instruction-row) {
  var prefixed: int <- join-bytes Prefix-operand-size, opcode
  var number: int <- row-number prefixed, middle
  var defined: (addr instruction-row) <- copy &self.rows[number]
  copy-object row, defined
  {
    break-if defined.trailer != Kind-imm32
    copy-to defined.trailer, Kind-imm16
  }
  break-if defined.trailer != Kind-disp32
  copy-to defined.trailer, Kind-disp16
}

# The bytes of `first`, and then those of `second`, which has at least one.
fn join-bytes first: int, second: int -> _: int {
  var joined: int <- copy first
  var rest: int <- copy second
  {
    joined <- shift-left 8
    rest <- shift-right 8
    loop-if rest != 0
  }
  joined <- or second
  return joined
}

# The row of an opcode and a value of ModR/M's middle field.
fn find-row self: (addr assembler), opcode: int, middle: int -> _: int, _: int, _: int {
  var number: int <- row-number opcode, middle
  return self.rows[number].modrm, self.rows[number].trailer, self.rows[number].traits
}

fn row-number opcode: int, middle: int -> _: int {
  var stem: int <- copy opcode
  stem <- shift-right 8
  var number: int <- stem-number stem
  number <- shift-left 8
  and-with opcode, 0xff
  number <- or opcode
  number <- shift-left 3
  number <- or middle
  return number
}

# Numbers the runs of bytes that may stand before the last one of an opcode. Anything else gives Unknown-stem.
fn stem-number bytes: int -> _: int {
  {
    break-if bytes != 0
    return 1
  }
  {
    break-if bytes != 0x0f
    return 2
  }
  {
    break-if bytes != 0xf30f
    return 3
  }
  {
    break-if bytes != 0x660f
    return 4
  }
  {
    break-if bytes != 0xf20f
    return 5
  }
  {
    break-if bytes != 0x66
    return 6
  }
  {
    break-if bytes != 0xf3
    return 7
  }
  {
    break-if bytes != 0xf2
    return 8
  }
  {
    break-if bytes != 0x66f3
    return 9
  }
  {
    break-if bytes != 0x66f2
    return 10
  }
  {
    break-if bytes != 0x0fae
    return 11
  }
  {
    break-if bytes != Branch-target-stem
    return 12
  }
  {
    break-if bytes < 0xd8
    break-if bytes > 0xdf
    var number: int <- copy bytes
    number <- subtract 0xd8
    number <- add First-x87-stem
    return number
  }
  return Unknown-stem
}
