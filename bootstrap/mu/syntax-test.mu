# Starts a program whose only file is `text`, and splits its first line.
fn start-on-line self: (addr program), text: (addr array byte) {
  start-program self
  add-source &self.sources, "test.mu", text
  split-line self, 0
}

# `expected` has a bar after each word.
fn check-split line: (addr array byte), expected: (addr array byte) {
  var program: program
  start-on-line &program, line
  var found: byte-buffer
  var position: int <- copy 0
  {
    break-if position = program.word-count
    var start: int, end: int <- word-range &program, position
    put-range &found, line, start, end
    put-byte &found, '|'
    position <- increment
    loop
  }
  check-buffer-holds &found, expected, line
}

fn test-blanks-commas-and-parentheses-end-a-word {
  check-split "\tvar p: (addr int),x\r\nnext", "var|p:|(|addr|int|)|x|"
}

fn test-a-comment-starts-only-where-a-word-would {
  check-split "1# a #b c", "1#|a|"
}

fn test-quotes-keep-blanks-in-a-word {
  check-split "\"a \\\" #b\" ' ' ',' \"open (", "\"a \\\" #b\"|' '|','|\"open (|"
}

fn check-literal word: (addr array byte), type: int, value: int {
  var program: program
  start-on-line &program, word
  var literal: literal
  read-word-as-literal &program, 0, &literal
  check-ints-equal literal.type, type, word
  break-if type = Refused-type
  check-ints-equal literal.value, value, word
}

fn test-numbers-reach-both-ends-of-a-word {
  check-literal "4294967295", Number-type, -1
  check-literal "4294967296", Refused-type, 0
  check-literal "-2147483648", Number-type, 0x80000000
  check-literal "-2147483649", Refused-type, 0
  check-literal "0x00000000FfffFFFF/all", Number-type, -1
  check-literal "010", Refused-type, 0
}

fn test-only-a-plain-zero-is-null {
  check-literal "0/null", Zero-type, 0
  check-literal "0x0", Number-type, 0
  check-literal "-0", Number-type, 0
}

fn test-a-character-is-one-code-point {
  check-literal "'€'", Number-type, 0x20ac
  check-literal "'\\xff'", Number-type, 0xff
  check-literal "'ab'", Refused-type, 0
  check-literal "'\xc0\x80'", Refused-type, 0
}

fn test-a-float-is-the-nearest-and-ties-go-to-even {
  check-literal "-0.25", Float-type, 0xbe800000
  check-literal "0.1", Float-type, 0x3dcccccd
  check-literal "16777217.0", Float-type, 0x4b800000
  check-literal "16777219.0", Float-type, 0x4b800002
  check-literal "16777217.0000000000000000000001", Float-type, 0x4b800001
}

fn test-floats-reach-both-ends-of-their-range {
  check-literal "0.0000000000000000000000000000000000000000000014", Float-type, 1
  check-literal "340282356779733661637539395458142568447.0", Float-type, 0x7f7fffff
  check-literal "340282356779733661637539395458142568448.0", Refused-type, 0
}
