# Reads the declarations of a program whose only file is `text`, without the library.
fn declare-text self: (addr program), text: (addr array byte) {
  start-on-line self, text
  scan-file self, 0, Side-program
  finish-declarations self
}

# `expected` is 0 if there must be no error.
fn check-refused-line self: (addr program), expected: int, message: (addr array byte) {
  var file: int <- copy 0
  var line: int <- copy 0
  {
    break-if self.error-count = 0
    file, line <- locate-position &self.sources, self.first-error.start
  }
  check-ints-equal line, expected, message
}

fn test-a-record-is-laid-out-after-those-that-it-holds {
  var program: program
  declare-text &program, "type outer {\n a: inner\n b: int\n}\ntype inner {\n c: (handle outer)\n d: float\n}\n"
  check-refused-line &program, 0, "a handle breaks the cycle"
  check-ints-equal program.records[0].size, 16, "the size"
  check-ints-equal program.fields[1].offset, 12, "the offset"
}

fn test-default-outputs-go-around-the-named-ones {
  var program: program
  declare-text &program, "sig f -> _: int, _: float, _/eax: int\n"
  var slot: (addr slot) <- copy &program.slots[0]
  check-ints-equal slot.register, Ecx, "eax is taken"
  slot <- copy &program.slots[1]
  check-ints-equal slot.register, Xmm0, "floats have their own"
}

fn test-parentheses-are-part-of-a-type-and-a-capacity-is-not {
  var program: program
  declare-text &program, "sig f a: (addr array int), b: (addr array int 3), c: (addr (array int))\n"
  var other: (addr slot) <- copy &program.slots[1]
  check-ints-equal other.type, program.slots[0].type, "with a capacity"
  other <- copy &program.slots[2]
  var array: int <- inside &program, Addr, program.slots[0].type
  var grouped: int <- wrap-type &program, Group, array
  var expected: int <- wrap-type &program, Addr, grouped
  check-ints-equal other.type, expected, "with parentheses"
}

fn test-the-earliest-error-is-kept-though-found-last {
  var program: program
  declare-text &program, "\nsig f a: nowhere\nstray\n"
  check-refused-line &program, 2, "headers are read after the scan"
}
