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
    var sources: (addr source-set) <- get self, sources
    file, line <- locate-position sources, self.first-error.start
  }
  check-ints-equal line, expected, message
}

fn test-a-record-is-laid-out-after-those-that-it-holds {
  var storage: program
  var self: (addr program) <- address storage
  declare-text self, "type outer {\n a: inner\n b: int\n}\ntype inner {\n c: (handle outer)\n d: float\n}\n"
  check-refused-line self, 0, "a handle breaks the cycle"
  var records: (addr array record) <- lookup self.records
  var outer: (addr record) <- index records, 0
  check-ints-equal outer.size, 16, "the size"
  var fields: (addr array field) <- lookup self.fields
  var second: (addr field) <- index fields, 1
  check-ints-equal second.offset, 12, "the offset"
}

fn test-default-outputs-go-around-the-named-ones {
  var storage: program
  var self: (addr program) <- address storage
  declare-text self, "sig f -> _: int, _: float, _/eax: int\n"
  var slots: (addr array slot) <- lookup self.slots
  var slot: (addr slot) <- index slots, 0
  check-ints-equal slot.register, Ecx, "eax is taken"
  slot <- index slots, 1
  check-ints-equal slot.register, Xmm0, "floats have their own"
}

fn test-parentheses-are-part-of-a-type-and-a-capacity-is-not {
  var storage: program
  var self: (addr program) <- address storage
  declare-text self, "sig f a: (addr array int), b: (addr array int 3), c: (addr (array int))\n"
  var slots: (addr array slot) <- lookup self.slots
  var flat: (addr slot) <- index slots, 0
  var other: (addr slot) <- index slots, 1
  check-ints-equal other.type, flat.type, "with a capacity"
  other <- index slots, 2
  var array: int <- inside self, Addr, flat.type
  var grouped: int <- wrap-type self, Group, array
  var expected: int <- wrap-type self, Addr, grouped
  check-ints-equal other.type, expected, "with parentheses"
}

fn test-the-earliest-error-is-kept-though-found-last {
  var storage: program
  var self: (addr program) <- address storage
  declare-text self, "\nsig f a: nowhere\nstray\n"
  check-refused-line self, 2, "headers are read after the scan"
}
